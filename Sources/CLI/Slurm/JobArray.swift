import FoundationEssentials
import Halation

/// A job array in Slurm's queue, which its own commands drive.
struct JobArray: Sendable {
    let id: String
    /// The option that names its cluster, if that is not the local one.
    private let cluster: [String]

    /// The states from which a task does not go on.
    private static let finalStates: Set = [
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

    /// How many tasks an array may have here. They count from 1, and must stay under
    /// `MaxArraySize`.
    static func taskLimit() async -> Int {
        let lines = (try? await run(["scontrol", "show", "config"]))?.output.split(separator: "\n")
        let size = lines?.first { $0.hasPrefix("MaxArraySize") }?.split(separator: " ").last.flatMap
        { Int($0) }
        return size.map { max($0 - 1, 1) } ?? .max
    }

    /// The state of each task that has yet to end, and of those that have ended lately, with the
    /// reason for it. It is nil while Slurm does not answer.
    func states() async throws -> [Int: (state: String, reason: String)]? {
        // Each of these variables is an option of squeue's, and most would hide the job.
        let unset = ProcessInfo.processInfo.environment.keys.filter { $0.hasPrefix("SQUEUE_") }
        let (status, output) = try await Self.run(
            ["env"] + unset.map { "--unset=\($0)" } + [
                "squeue", "--noheader", "--array", "--all", "--states=all", "--format=%K %T %r",
                "--jobs=\(id)",
            ] + cluster)
        guard status == 0 else { return output.contains("Invalid job id") ? [:] : nil }
        let rows = output.split(separator: "\n").map {
            $0.split(separator: " ", maxSplits: 2).map(String.init)
        }
        let pairs = rows.compactMap { row in
            row.count == 3 ? Int(row[0]).map { ($0, (row[1], row[2])) } : nil
        }
        return Dictionary(pairs) { $1 }
    }

    static func isFinal(_ state: String) -> Bool { finalStates.contains(state) }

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
