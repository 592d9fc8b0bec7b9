import FoundationEssentials
import Halation

extension Command {
    static let render = Command(
        name: "render", usage: "INPUT... -o OUTPUT",
        summary:
            "Export a film. INPUT is one timeline, - for one on standard input, or media files "
            + "and folders to join.",
        groups: [
            OptionGroup(
                "Output", .output, .force, .range, .report, .progress, .strict, .dryRun,
                .printTimeline),
            .film, .encoding, .segments, .machine,
        ],
        examples: [
            "trip.mov --trim 1-3.5 --effect sepia --effect blur:radius=4 -o out.mp4",
            "a.mp4 b.mov c.mkv --size 1080x1920 --fit cover -o short.mp4",
            "Holiday --size 3840x2160 --fps 30 --transition dissolve -o holiday.mp4",
            "film.json --codec hevc --report report.json -o film.mp4",
            "talk.mp4 --trim 0:10-4:30 --trim 6:00- --smart -o talk-cut.mp4",
            "film.json --slurm 20 --cache-dir /shared/halation -o film.mp4",
            "film.json --format y4m -o - | mpv -",
        ],
        run: { try await Render(arguments: $0, console: $1).run() })
}

private struct Render {
    let arguments: Arguments
    let console: Console
    let latest = Guarded(ExportReport())

    private var reportFile: ReportFile { ReportFile(arguments, console: console) }

    func run() async throws {
        do {
            try await export()
        } catch {
            // The first error is the one to tell, even if the report cannot be written either.
            try? reportFile.write(latest.current.ended(by: error))
            if let error = error as? HalationError, arguments[.progress]?.lowercased() == "json" {
                throw JSONFailure(error: error)
            }
            throw error
        }
    }

    private func export() async throws {
        let engine = try arguments.engine()
        _ = try arguments.exportSettings()
        let display = try ProgressDisplay(arguments, console: console)
        let taskCount = try arguments.taskCount()
        let output = arguments.has(.printTimeline) ? nil : try arguments.outputFile()
        let composition = try await arguments.composition(on: engine)
        guard let output else {
            return console.print(composition.timeline.json(relativeTo: .currentDirectory()))
        }
        let settings = try arguments.exportSettings(for: composition)
        try reportFile.check()
        guard !arguments.has(.dryRun) else {
            return describe(
                try await engine.outline(composition, to: output, settings: settings),
                of: composition)
        }
        if display.isForPeople { explainShape(of: composition) }
        Allocator.prepare(for: composition)
        defer { display.clear() }
        let start = ContinuousClock.now
        if let taskCount,
            case let work = try await engine.workForShards(
                composition, to: output, settings: settings),
            work.segments > 0
        {
            try await SlurmRun(
                count: min(taskCount, work.segments), of: composition, arguments: arguments,
                console: console
            ).run { display.show(frame: $0, of: work.frames, after: (.now - start).seconds) }
            display.restart()
        }
        let waited = taskCount == nil ? 0 : (.now - start).seconds
        var report = try await engine.export(composition, to: output, settings: settings) {
            [latest] progress in
            latest.withLock { $0 = progress.report }
            display.show(progress)
        }
        report.seconds += waited
        display.clear()
        if display.isForPeople { explainEncoder(in: report) }
        display.finish(
            report,
            result: settings.shard.map { "Finished shard \($0.number)/\($0.count)" }
                ?? "Wrote \(output.outputName)")
        try reportFile.write(report)
    }

    /// Among mixed clips the first sets the film's shape, which is better heard before a long
    /// export.
    private func explainShape(of film: Composition) {
        let videos = film.picture.clips.compactMap { $0.media?.info.video }.filter { $0.fps != nil }
        let isSizeOpen = arguments[.size].flatMap(Size.init) == nil
        guard arguments.timelineOperand == nil,
            isSizeOpen && Set(videos.map(\.size)).count > 1
                || !arguments.has(.fps) && Set(videos.map { $0.fps?.rounded }).count > 1
        else { return }
        console.note(
            "The clips differ, and the film is \(film.size) at \(film.fps.asRate). "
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
                    "\(report.size ?? composition.size), \(composition.fps.asRate), "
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
