import FoundationEssentials
import Halation
import HalationCache

extension Command {
    static let render = Command(
        name: "render", usage: "INPUT... -o OUTPUT",
        summary:
            "Export a film. INPUT is one timeline, - for one on standard input, or media files to join.",
        groups: [
            OptionGroup(
                "Output", .output, .force, .range, .report, .progress, .strict, .dryRun,
                .printTimeline),
            .film, .encoding, .machine,
        ],
        examples: [
            "trip.mov --trim 1-3.5 --effect sepia --effect blur:radius=4 -o out.mp4",
            "a.mp4 b.mov c.mkv --size 1080x1920 --fit cover -o short.mp4",
            "film.json --codec hevc --report report.json -o film.mp4",
            "film.json --format y4m -o - | mpv -",
        ],
        run: { try await Render(arguments: $0, console: $1).run() })
}

private struct Render {
    let arguments: Arguments
    let console: Console
    let latest = Guarded(ExportReport())
    /// The files that the film is made from, as far as they are known.
    let inputs = Guarded<[URL]>([])

    func run() async throws {
        do {
            try await export()
        } catch {
            // The first error is the one to tell, even if the report cannot be written either.
            try? writeReport(latest.current.ended(by: error))
            throw error
        }
    }

    private func export() async throws {
        let (engine, settings) = (try arguments.engine(), try arguments.exportSettings())
        let display = try ProgressDisplay(arguments, console: console)
        let output = arguments.has(.printTimeline) ? nil : try arguments.outputFile()
        inputs.withLock { $0 = arguments.operands.map(URL.init(typed:)) }
        let composition = try await arguments.composition(on: engine)
        inputs.withLock { $0 += composition.inputs }
        guard let output else {
            return console.print(composition.timeline.json(relativeTo: .currentDirectory()))
        }
        try checkReport(against: output)
        guard !arguments.has(.dryRun) else {
            return describe(
                try await engine.outline(composition, to: output, settings: settings),
                of: composition)
        }
        defer { display.clear() }
        let report = try await engine.export(composition, to: output, settings: settings) {
            [latest] progress in
            latest.withLock { $0 = progress.report }
            display.show(progress)
        }
        display.finish(
            report,
            output: output == CompositionEngine.standardOutput
                ? "standard output" : output.displayPath)
        try writeReport(report)
    }

    private func checkReport(against output: URL) throws {
        guard let url = arguments.url(.report), arguments[.report] != "-" else { return }
        guard url.standardized != output.standardized else {
            throw HalationError(.usage, "the report and the output must be two files")
        }
        _ = try OutputFile(url, replaces: true, inputs: inputs.current)
    }

    private func writeReport(_ report: ExportReport) throws {
        guard let url = arguments.url(.report),
            url.standardized != arguments.url(.output)?.standardized
        else { return }
        guard arguments[.report] != "-" else { return console.print(report.json()) }
        let file = try OutputFile(
            url, replaces: true, inputs: inputs.current + arguments.operands.map(URL.init(typed:)))
        try file.write(Array((report.json() + "\n").utf8))
        try file.commit()
    }

    private func describe(_ outline: ExportOutline, of composition: Composition) {
        let report = outline.report
        report.warnings.forEach(console.warn)
        console.print(
            Table([
                [
                    "film",
                    "\(outline.size), \(composition.fps.asRate), \(report.frames.counting("frame")), \(report.duration.inWords)",
                ],
                ["device", report.device.map { "\($0.name) (\($0.kind))" } ?? "none"],
                ["encoder", report.encoder.map { "\($0.name) (\($0.kind))" } ?? "none"],
            ]).text)
        guard !outline.segments.isEmpty else { return }
        let rows = outline.segments.map { part in
            [
                "\(part.frames.lowerBound)-\(part.frames.upperBound - 1)", "\(part.passes)",
                part.clips.joined(separator: ", "),
            ]
        }
        console.print("\n" + Table([["frames", "passes", "clips"]] + rows).text)
    }
}
