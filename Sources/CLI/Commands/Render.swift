import FoundationEssentials
import Halation
import HalationJSON

extension Command {
    static let render = Command(
        name: "render", usage: "INPUT... -o OUTPUT",
        summary:
            "Export a film. INPUT is one timeline, - for one on standard input, or media files "
            + "and folders to join. With several outputs, each one's options stand before its -o.",
        groups: [
            OptionGroup(
                "Output", .output, .ladder, .force, .range, .report, .progress, .strict, .dryRun,
                .printTimeline),
            .film, .encoding, .batches, .segments, .machine,
        ],
        examples: [
            "trip.mov --trim 1-3.5 --effect sepia --effect blur:radius=4 -o out.mp4",
            "a.mp4 b.mov c.mkv --size 1080x1920 --fit cover -o short.mp4",
            "Holiday --size 3840x2160 --fps 30 --transition dissolve -o holiday.mp4",
            "film.json --codec hevc --report report.json -o film.mp4",
            "talk.mp4 --trim 0:10-4:30 --trim 6:00- --smart -o talk-cut.mp4",
            "film.json --size 4k -o master.mp4 --size 1080x1920 --fit blur -o short.mp4",
            "film.json --ladder 1080p,720p,480p -o show/master.m3u8",
            "card.json --data guests.csv -o 'out/{{id}}.mp4'",
            "film.json --slurm 20 --cache-dir /shared/halation -o film.mp4",
            "film.json --format y4m -o - | mpv -",
        ],
        run: { try await Render(arguments: $0, console: $1).run() })
}

private final class Render {
    private let arguments: Arguments
    private let console: Console
    private let reportFile: ReportFile
    /// The report so far, as an error would leave it.
    private var report: ((any Error)?) -> JSON = { JSON([ExportReport()], of: [], endedBy: $0) }

    init(arguments: Arguments, console: Console) {
        (self.arguments, self.console) = (arguments, console)
        reportFile = ReportFile(arguments, console: console)
    }

    func run() async throws {
        do {
            let outputs = try arguments.outputs()
            let engine = try arguments.engine()
            for output in outputs { _ = try output.exportSettings() }
            _ = try arguments.taskCount()
            let display = try ProgressDisplay(arguments, console: console)
            defer { display.clear() }
            if arguments.isBatch {
                let batch = try await Batch(arguments, outputs: outputs, engine: engine)
                try await export(batch, on: engine, display: display)
            } else if arguments.has(.printTimeline) {
                let film = try await outputs[0].composition(on: engine)
                console.print(film.timeline.json(relativeTo: .currentDirectory()))
            } else {
                var renditions: [Rendition] = []
                for output in outputs { renditions.append(try await output.rendition(on: engine)) }
                try await export(renditions, on: engine, display: display)
            }
        } catch {
            // The first error is the one to throw, even if the report cannot be written either.
            try? reportFile.write(report(error))
            if let error = error as? HalationError, arguments[.progress]?.lowercased() == "json" {
                throw JSONFailure(error: error)
            }
            throw error
        }
    }

    private func export(
        _ renditions: [Rendition], on engine: CompositionEngine, display: ProgressDisplay
    ) async throws {
        try reportFile.check()
        guard !arguments.has(.dryRun) else { return try await describe(renditions, on: engine) }
        let film = renditions[0].composition
        if display.isForPeople { explainFormat(of: film) }
        Allocator.prepare(for: film)
        let start = ContinuousClock.now
        if arguments.has(.slurm) {
            let work = try await engine.workForShards(renditions)
            // A ladder's sizes and bit rates are no part of a timeline.
            let isWhole = renditions.count == 1 && !arguments.has(.ladder)
            try await runTasks(
                atMost: work.segments, frames: work.frames, of: isWhole ? film : nil,
                display: display)
        }
        let waited = arguments.has(.slurm) ? (.now - start).seconds : 0
        let (progress, outputs) = (JointProgress(count: renditions.count), renditions.map(\.output))
        report = { JSON(progress.reports, of: outputs, endedBy: $0) }
        var reports = try await engine.export(renditions) {
            display.show(progress.adding($1, of: $0))
        }
        display.clear()
        if display.isForPeople { explainEncoder(in: reports[0]) }
        for (index, own) in renditions.enumerated() where reports[index].status == .done {
            reports[index].seconds += waited
            display.finish(
                reports[index],
                result: own.settings.shard.map { "Finished shard \($0.number)/\($0.count)" }
                    ?? "Wrote \(own.output.outputName)")
        }
        try reportFile.write(JSON(reports, of: outputs))
    }

    private func export(
        _ batch: Batch, on engine: CompositionEngine, display: ProgressDisplay
    ) async throws {
        guard !arguments.has(.printTimeline) else {
            throw HalationError(
                .usage, "a batch has a timeline for each film. Use --dry-run to check them.")
        }
        try reportFile.check()
        let (run, start) = (BatchRun(batch, engine: engine, display: display), ContinuousClock.now)
        report = run.report
        try await run.check(shard: arguments.outputs()[0].exportSettings().shard)
        let (earlier, waiting) = (run.doneCount, run.waiting)
        let frames = waiting.reduce(0) { $0 + $1.frames }
        let rest = earlier > 0 ? ", and \(earlier) done before" : ""
        if arguments.has(.dryRun) {
            console.print(
                "\(waiting.count.counting("film")) to render, with \(frames.counting("frame"))\(rest)"
            )
        } else {
            try await runTasks(atMost: waiting.count, frames: frames, of: nil, display: display)
            try await run.render()
            display.clear()
            let seconds = (.now - start).seconds.formatted(places: 1)
            if display.isForPeople {
                console.note(
                    "Wrote \((run.doneCount - earlier).counting("film")) in \(seconds) s\(rest)")
            }
        }
        if let failure = run.failure { throw failure }
        if !arguments.has(.dryRun) { try reportFile.write(run.report(endedBy: nil)) }
    }

    /// Has Slurm do the work first, if that is asked for and there is any.
    private func runTasks(
        atMost most: Int, frames: Int, of film: Composition?, display: ProgressDisplay
    ) async throws {
        guard let wanted = try arguments.taskCount(), most > 0 else { return }
        let start = ContinuousClock.now
        try await SlurmRun(
            count: min(wanted, most, JobArray.taskLimit()), of: film, arguments: arguments,
            console: console
        )
        .run { display.show(frame: $0, of: frames, after: (.now - start).seconds) }
        display.restart()
    }

    private func describe(_ renditions: [Rendition], on engine: CompositionEngine) async throws {
        try await engine.check(renditions)
        for (index, own) in renditions.enumerated() {
            let outline = try await engine.outline(
                own.composition, to: own.output, settings: own.settings)
            if renditions.count > 1 {
                console.print("\(index > 0 ? "\n" : "")\(own.output.outputName.printable):")
            }
            describe(outline, of: own.composition)
        }
    }

    /// Among mixed clips the first sets the film's size and frame rate, which the user should know
    /// before a long export.
    private func explainFormat(of film: Composition) {
        let videos = film.picture.clips.compactMap { $0.media?.info.video }.filter { $0.fps != nil }
        let isSizeOpen = arguments[.size].flatMap(Size.init) == nil
        guard arguments.timelineOperand == nil,
            isSizeOpen && Set(videos.map(\.size)).count > 1
                || !arguments.has(.fps) && Set(videos.map { $0.fps?.rounded }).count > 1
        else { return }
        console.note(
            "The clips differ, and the film is \(film.size) at \(film.fps.asFrameRate). "
                + "--size WxH and --fps choose.")
    }

    /// Says why the encoder is not a hardware one, unless a warning has. A machine that has no such
    /// hardware has no fault to be warned of.
    private func explainEncoder(in report: ExportReport) {
        guard let encoder = report.encoder, let reason = encoder.reason, !encoder.isFallback
        else { return }
        console.note("Encoder: \(encoder.name), in software, since \(reason.printable)")
    }

    private func describe(_ outline: ExportOutline, of composition: Composition) {
        let report = outline.report
        report.warnings.forEach(console.warn)
        console.print(
            Table([
                [
                    "film",
                    "\(report.size ?? composition.size), \(composition.fps.asFrameRate), "
                        + "\(report.frames.counting("frame")), \(report.duration.inWords)",
                ],
                ["device", report.device.map { "\($0.name) (\($0.kind))" } ?? "none"],
                ["encoder", report.encoder.map { "\($0.name) (\($0.kind))" } ?? "none"],
            ]).text)
        explainEncoder(in: report)
        guard !outline.segments.isEmpty else { return }
        let rows = outline.segments.map { part in
            [
                "\(part.frames.lowerBound)-\(part.frames.upperBound - 1)", "\(part.passes)",
                part.isCopied ? "source" : part.isCached ? "cache" : "encoder",
                part.clips.joined(separator: ", "),
            ]
        }
        console.print("\n" + Table([["frames", "passes", "from", "clips"]] + rows).text)
    }
}
