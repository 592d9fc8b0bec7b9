import FoundationEssentials
import Halation

/// The shell script that each task of a job array runs: one shard of an export.
struct JobScript {
    let arguments: Arguments
    let count: Int
    /// Holds the timeline and the tasks' logs.
    let folder: URL
    let cacheFolder: URL
    /// Where the timeline's paths count from. Without one, as for a batch or several outputs, the
    /// tasks read the inputs themselves.
    let baseFolder: URL?

    /// The options that a shard needs. Those of the film are in its timeline already.
    private static let forwarded =
        OptionGroup.encoding.options + OptionGroup.machine.options.filter { $0 != .cacheDir } + [
            .output, .range, .strict, .smart, .jobs, .effectsDir, .verbose,
        ]

    /// The options that a task is not given when it reads the inputs itself.
    private static let withheld: Set<Option> = [
        .slurm, .sbatchArgument, .report, .progress, .cacheDir, .quiet,
    ]

    /// The tasks read the film as it was at the start, whatever is edited while they wait.
    var timeline: URL { folder.appending(path: "timeline.json") }

    func log(ofTask task: Int) -> URL { folder.appending(path: "task-\(task).log") }

    /// What `sbatch --output` takes for the same logs, to which Slurm adds why it ended a task.
    var logPattern: String {
        // A backslash anywhere would turn off the task's number too.
        folder.path.contains("\\")
            ? "/dev/null" : folder.path.replacing("%", with: "%%") + "/task-%a.log"
    }

    var text: String {
        let program = URL(filePath: "/proc/self/exe").resolvingSymlinksInPath().path
        let film =
            baseFolder.map {
                ["-", "--base-dir=\($0.path)"] + Self.forwarded.flatMap(arguments.words)
            }
            ?? arguments.operands.map { $0 == "-" ? $0 : URL(typed: $0).path }
            + arguments.words { !Self.withheld.contains($0) }
        let words =
            [program, "render", "--cache-dir=\(cacheFolder.path)", "--progress=json"] + film
        let task = #""$SLURM_ARRAY_TASK_ID""#
        // Not every cluster confines a task to the cores that it was given.
        let threads = arguments.has(.threads) ? "" : #" --threads="$SLURM_CPUS_ON_NODE""#
        return [
            "#!/bin/sh",
            "exec >>\(folder.path.shellQuoted)/task-\(task).log 2>&1",
            "cd \(URL.currentDirectory().path.shellQuoted) || exit",
            "exec \(words.map(\.shellQuoted).joined(separator: " ")) --shard=\(task)/\(count)"
                + "\(threads) <\(timeline.path.shellQuoted)",
            "",
        ].joined(separator: "\n")
    }
}
