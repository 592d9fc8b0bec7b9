import FoundationEssentials
import Halation

extension Command {
    static let shaderWatch = Command(
        name: "shader watch", usage: "FILE",
        summary: "Show an effect on your footage, and again each time that it is saved.",
        groups: [
            OptionGroup(
                "Options", .shaderInput, .show, .still, .force, .at, .size, .player, .effectsDir),
            .machine,
        ],
        examples: [
            "mine.glsl --input trip.mov", "mine.glsl:amount=1 --at 2 -o still.png",
            "mine.glsl --show glow",
        ],
        run: { try await ShaderWatch(arguments: $0, console: $1).run() })
}

extension Option {
    fileprivate static let show = Option(
        "show", value: "PASS", "Show this pass's buffer, instead of the result.")
    static let shaderInput = Option(
        "input", value: "MEDIA", "The video or picture to show it on. Default: a test chart.")
    fileprivate static let still = Option(
        "output", letter: "o", value: "STILL.png",
        "Write a still after each save, instead of playing.")
}

private struct ShaderWatch: Sendable {
    private let arguments: Arguments
    private let console: Console
    private let engine: CompositionEngine
    private let effect: Effect
    private let size: Resolution
    private let time: Time?
    private let opened = Date.now

    init(arguments: Arguments, console: Console) throws {
        guard arguments.operands.count == 1 else {
            throw HalationError(.usage, "name one effect file")
        }
        self.arguments = arguments
        self.console = console
        engine = try arguments.engine()
        effect = try Effect(parsing: arguments.operands[0])
        try engine.inspect(arguments.parsed(.show, "a pass's name") { Inspection(picture: $0) })
        size =
            try arguments.resolution()
            ?? PreviewSettings().size
        time = try arguments.time(.at)
    }

    private var reloader: Reloader { Reloader(console: console, start: opened, build: film) }

    func run() async throws {
        guard let still = arguments.url(.still) else {
            var playback = try Playback(arguments, console: console)
            (playback.settings.loops, playback.start) = (true, time ?? 0)
            return try await playback.play(firstGoodFilm(), on: engine, rebuild: film)
        }
        _ = try Still.format(of: still)
        _ = try TextOutput(still, replaces: arguments.has(.force))
        let first = try await firstGoodFilm()
        try await reloader.watch(first, startingWithIt: true) { film in
            // A transition is shown halfway.
            let moment = time ?? (film.timeline.clips.count > 1 ? film.duration / 2 : 0)
            let picture = try await engine.draft(of: film, at: moment, size: size)
            picture.warnings.forEach(console.warn)
            try picture.write(to: still, replacing: true)
            console.note("Wrote \(still.displayPath.printable).")
        }
    }

    /// A shader that is broken from the start is waited for, like one that breaks later.
    private func firstGoodFilm() async throws -> Composition {
        do {
            return try await film()
        } catch let error as HalationError where error.code == .invalidShader {
            console.fail(error)
            return try await reloader.firstGoodBuild(after: error)
        }
    }

    @Sendable private func film() async throws -> Composition {
        // Planning a frame finds a pass that is not there.
        if arguments.has(.show) { _ = try await engine.pictures(in: effect) }
        return try await engine.build(
            engine.timeline(showing: effect, on: arguments.url(.shaderInput)))
    }
}

extension CompositionEngine {
    /// An effect on some footage or a chart, or a transition from that to another chart.
    func timeline(showing effect: Effect, on input: URL?) async throws -> Timeline {
        var clip = try input.map { Clip(source: $0) } ?? .chart("colors")
        guard try await self.effect(named: effect.name).kind == .transition else {
            clip.effects.append(effect)
            return Timeline(clips: [clip])
        }
        var next = try Clip.chart("detail")
        next.transition = Transition(effect.name, duration: 2, effect.params)
        (clip.duration, clip.loop, next.duration) = (3, clip.source != nil, 3)
        return Timeline(clips: [clip, next])
    }
}
