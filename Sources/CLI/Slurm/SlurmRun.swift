import FoundationEssentials
import Halation

/// Has a Slurm job array render an export's segments into the cache, and waits for it.
struct SlurmRun {
    private let script: JobScript
    private let options: [String]
    /// It stays for a while if a task fails.
    private let folder: JobFolder
    private let console: Console

    /// Slurm's controller serves a whole cluster, so the pause between queries grows to this.
    private static let longestPause = Duration.seconds(15)

    init(count: Int, of composition: Composition?, arguments: Arguments, console: Console) throws {
        guard let cache = try arguments.engineSettings().cacheFolder else {
            throw HalationError(.invalidSettings, "the tasks meet in the cache, but there is none")
        }
        let base = composition?.timeline.baseFolder
        folder = try JobFolder(in: cache)
        options = try arguments.all(.sbatchArgument) { option in
            guard !option.hasPrefix("-") else { return option }
            return (option.count == 1 ? "-" : "--") + option
        }
        self.console = console
        script = JobScript(
            arguments: arguments, count: count, folder: folder.url,
            cacheFolder: cache, baseFolder: base)
        let piped = try arguments.operands.contains("-") ? Arguments.standardInput.get() : ""
        try TextOutput(script.timeline, replaces: false)
            .write(composition?.timeline.json(relativeTo: base) ?? piped)
        try TextOutput(scriptFile, replaces: false).write(script.text)
    }

    private var scriptFile: URL { folder.url.appending(path: "job.sh") }

    /// `progress` is told how many frames the tasks have done between them.
    func run(progress: (Int) -> Void) async throws {
        var failures: [Int: String] = [:]
        defer { if failures.isEmpty { folder.remove() } }
        let job = try await JobArray(
            submitting: scriptFile.path, count: script.count, logs: script.logPattern,
            options: options)
        console.note("Submitted Slurm job \(job.id), with \(script.count.counting("task"))")
        do {
            failures = try await wait(for: job, progress: progress).filter { $1 != "COMPLETED" }
        } catch {
            await job.cancel()
            throw error
        }
        // A row that has failed there is tried again here, and reported then.
        if script.arguments.isBatch {
            failures = failures.filter { !TaskLog(script.log(ofTask: $0.key)).isDone }
        }
        guard let (task, state) = failures.min(by: { $0.key < $1.key }) else { return }
        let log = script.log(ofTask: task)
        let others = failures.count > 1 ? ", as did \(failures.count - 1) more" : ""
        let cause = TaskLog(log).error.map { ": \($0)" } ?? ""
        let advice =
            log.exists
            ? "Its log is \(log.path). Finished segments are kept, so the same command goes on."
            : "It left no log at \(log.path). The nodes must share the cache: see --cache-dir."
        throw HalationError(
            .shardFailed,
            "task \(task) of Slurm job \(job.id) ended as \(state)\(others)\(cause)\n\(advice)")
    }

    /// How each task ended. One that Slurm has forgotten meanwhile is judged by its log.
    private func wait(for job: JobArray, progress: (Int) -> Void) async throws -> [Int: String] {
        let start = ContinuousClock.now
        var (ended, asked) = ([Int: String](), start)
        var shownReasons: Set<String> = ["None"]
        var logs = [TaskLog?](repeating: nil, count: script.count)
        while ended.count < script.count {
            try await Task.sleep(for: .milliseconds(500))
            for index in logs.indices where logs[index]?.isDone != true {
                logs[index] = TaskLog(script.log(ofTask: index + 1))
            }
            progress(logs.reduce(0) { $0 + ($1?.frameCount ?? 0) })
            let isDue = .now - asked >= min((.now - start) / 10, Self.longestPause)
            guard isDue || logs.allSatisfy({ $0?.isDone == true }) else { continue }
            asked = .now
            guard let states = try await job.states() else { continue }
            // While any task runs, it is no news that others wait their turn.
            if states.values.allSatisfy({ $0.state == "PENDING" }),
                let reason = states.min(by: { $0.key < $1.key })?.value.reason,
                shownReasons.insert(reason).inserted
            {
                console.note("Slurm job \(job.id) is pending: \(reason.printable)")
            }
            for task in 1...script.count where ended[task] == nil {
                let state =
                    states[task]?.state
                    ?? (TaskLog(script.log(ofTask: task)).isDone ? "COMPLETED" : "FAILED")
                if JobArray.isFinal(state) { ended[task] = state }
            }
        }
        return ended
    }
}
