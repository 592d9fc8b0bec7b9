import Halation

/// A job array in Slurm's queue, which its own commands drive.
struct JobArray: Sendable {
    let id: String
    /// The option that names its cluster, if that is not the local one.
    private let cluster: [String]

    /// The states from which a task does not go on.
    private static let ends: Set = [
        "BOOT_FAIL", "CANCELLED", "COMPLETED", "DEADLINE", "FAILED", "NODE_FAIL", "OUT_OF_MEMORY",
        "PREEMPTED", "TIMEOUT",
    ]

    /// The user's `options` come after the name, which they may change, and before all that the
    /// tasks depend on.
    init(submitting script: String, count: Int, logs: String, options: [String]) async throws {
        let own = ["--parsable", "--array=1-\(count)", "--output=\(logs)", "--open-mode=append"]
        let (status, output) = try await Self.run(
            ["sbatch", "--job-name=halation"] + options + own + [script])
        // The last line is the number, and after it the name of any other cluster.
        let lines = output.split(separator: "\n")
        guard status == 0, let id = lines.last?.prefix(while: \.isNumber), !id.isEmpty else {
            throw HalationError(
                .shardFailed,
                "Slurm did not take the job: \(lines.suffix(2).joined(separator: "\n"))")
        }
        self.id = String(id)
        cluster = lines.last?.split(separator: ";").dropFirst().map { "--clusters=\($0)" } ?? []
    }

    /// The state of each task that has yet to end, and of those that have ended lately. It is nil
    /// while Slurm does not answer.
    func states() async throws -> [Int: String]? {
        let (status, output) = try await Self.run(
            [
                "squeue", "--noheader", "--array", "--states=all", "--format=%K %T", "--jobs=\(id)",
            ] + cluster)
        guard status == 0 else { return output.contains("Invalid job id") ? [:] : nil }
        let rows = output.split(separator: "\n").map { $0.split(separator: " ").map(String.init) }
        let pairs = rows.compactMap { row in row.count == 2 ? Int(row[0]).map { ($0, row[1]) } : nil
        }
        return Dictionary(pairs) { $1 }
    }

    static func isEnd(_ state: String) -> Bool { ends.contains(state) }

    func cancel() async {
        _ = try? await Self.run(["scancel"] + cluster + [id])
    }

    /// This is not cut short by Ctrl-C, which could leave a job in the queue with its number
    /// unknown.
    private static func run(_ command: [String]) async throws -> (status: Int32, output: String) {
        try await onDedicatedThread("slurm") { _ in
            let child = try ChildProcess(command, pipe: .output, orFailWith: .shardFailed)
            let output = try? child.readOutput()
            child.closePipe()
            return (child.wait(), output ?? "")
        }
    }
}
