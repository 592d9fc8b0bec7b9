import CHalationPOSIX
import FoundationEssentials
import Glibc

/// What this process may use of the machine, within its container's limits.
package enum Machine {
    package static let processorCount: Int = {
        let allowed = max(Int(halation_allowed_processors()), 1)
        let quota = controlGroupValues("cpu.max")
        guard quota.count == 2, quota[1] > 0 else { return allowed }
        return quota[0].dividedRoundingUp(by: quota[1]).clamped(to: 1...allowed)
    }()

    package static let memoryBytes: Int = {
        let physical = sysconf(Int32(_SC_PHYS_PAGES)) * sysconf(Int32(_SC_PAGESIZE))
        return min(physical, controlGroupValues("memory.max").first ?? physical)
    }()

    /// The numbers in one of this process's cgroup v2 files. "max", for no limit, gives none.
    private static func controlGroupValues(_ name: String) -> [Int] {
        let group = text(at: "/proc/self/cgroup").split(separator: "\n")
            .first { $0.hasPrefix("0::") }?.dropFirst(3)
        return text(at: "/sys/fs/cgroup\(group ?? "")/\(name)")
            .split(whereSeparator: \.isWhitespace).compactMap { Int($0) }
    }

    private static func text(at path: String) -> String {
        (try? String(contentsOfFile: path, encoding: .utf8)) ?? ""
    }
}
