import FoundationEssentials

/// The limits of this process's cgroups, of version 1 or 2. Those of the groups above count too,
/// since Kubernetes and Slurm set them on a pod or a job, and run a process further down.
package struct ControlGroups {
    private let root: String

    /// `root` stands for `/`.
    package init(root: String = "") {
        self.root = root
    }

    package var memoryLimit: Int? {
        folders(of: "memory")
            .flatMap {
                numbers(in: "\($0)/memory.max") + numbers(in: "\($0)/memory.limit_in_bytes")
            }
            .min()
    }

    /// A quota of processor time, as whole processors.
    package var processorLimit: Int? {
        folders(of: "cpu").compactMap { folder in
            let terms = ["cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us"]
                .flatMap { numbers(in: "\(folder)/\($0)") }
            return terms.count == 2 ? terms[0].dividedRoundingUp(by: terms[1]) : nil
        }.min()
    }

    /// Each line of `/proc/self/cgroup` is `NUMBER:CONTROLLERS:PATH`, with no controllers for
    /// version 2. In a container the path may not exist, and the group is then at the top.
    private func folders(of controller: Substring) -> [String] {
        text(at: "/proc/self/cgroup").split(separator: "\n").flatMap { line -> [String] in
            let fields = line.split(separator: ":", maxSplits: 2, omittingEmptySubsequences: false)
            guard fields.count == 3,
                fields[1].isEmpty || fields[1].split(separator: ",").contains(controller)
            else { return [] }
            let top = ["/sys/fs/cgroup"] + (fields[1].isEmpty ? [] : [controller])
            let path = fields[2].split(separator: "/")
            return (0...path.count).map { (top + path.prefix($0)).joined(separator: "/") }
        }
    }

    /// No limit is written as `max` or as -1, and gives no number.
    private func numbers(in path: String) -> [Int] {
        text(at: path).split(whereSeparator: \.isWhitespace).compactMap { Int($0) }.filter {
            $0 > 0
        }
    }

    private func text(at path: String) -> String {
        (try? String(contentsOfFile: root + path, encoding: .utf8)) ?? ""
    }
}
