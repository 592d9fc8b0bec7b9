import FoundationEssentials
import HalationPasses

/// Runs one effect or transition on the test charts, as it would run on footage.
package struct ShaderTrial: Sendable {
    /// One of the fixed pictures that a shader is tried on.
    package struct Case: Hashable, Sendable {
        package let name: String
        /// The charts that go in: one, or two for a transition.
        let charts: [String]
        let frame: Int
    }

    var resources: EngineResources { engine.resources }
    private let engine: CompositionEngine
    let effect: Effect
    let file: EffectFile
    /// Whether it is a user's code, and neither a table nor built in.
    package let isOwnShader: Bool

    package static let chartSize = Size(width: 480, height: 270)

    /// Compiles the shader, and checks the parameters' values.
    init(_ effect: Effect, engine: CompositionEngine) throws {
        self.engine = engine
        self.effect = effect
        let definition = try engine.library(beside: .currentDirectory()).definition(
            named: effect.name)
        (file, isOwnShader) = (definition.file, definition.isOwnShader)
        try resources.compiler.check(file)
        // A build leaves hooks until they run.
        if !file.hooks.isEmpty, let fault = ShaderCompiler.faults(in: file).first {
            throw fault.error
        }
        _ = try plan(for: cases[0], size: Self.chartSize, form: .rgb)
    }

    /// An effect is tried one second into its clip. A transition has ten frames, so these are a
    /// quarter, nearly half and three quarters of the way.
    package var cases: [Case] {
        guard file.kind == .transition else {
            return ["colors", "detail", "alpha"].map { Case(name: $0, charts: [$0], frame: 10) }
        }
        return [("early", 12), ("middle", 14), ("late", 17)].map {
            Case(name: $0, charts: ["colors", "detail"], frame: $1)
        }
    }

    package var passes: [(name: String, work: String)] { file.passDescriptions }

    /// The names of the pictures that it is given, and of its passes.
    package var pictures: [String] { file.inputs + file.passes.map(\.name) }

    /// Whether it joins the pass of what comes before it. The `color` effects after it always join.
    package var fusesWithEarlier: Bool { file.isPointwise }

    /// Whether the CPU renderer can run it, with no Vulkan device to stand in.
    var runsOnCPU: Bool {
        let cpu = AutomaticRenderer(gpu: nil, isCPUOnly: true, cache: resources.cache, threads: 1)
        do {
            _ = try cpu.warning(about: plan(for: cases[0], size: Self.chartSize, form: .rgb))
            return true
        } catch {
            return false
        }
    }

    /// The GLSL or the SPIR-V of each dispatch that a frame of video takes.
    package func listings(inSPIRV: Bool) throws -> [String] {
        try plan(for: cases[0], size: Size(width: 1_920, height: 1_080), form: .video).dispatches
            .map(\.program).map {
                inSPIRV ? try resources.compiler.listing(of: $0) : $0.glsl() + $0.plainHost
            }
    }

    /// The shader's picture for a case, after any further effects.
    func picture(
        for trial: Case, on renderer: any Renderer, followedBy last: [Effect] = []
    ) throws -> Still {
        let film = try film(for: trial, size: Self.chartSize, form: .rgb, followedBy: last)
        guard standsAlone(trial, in: film) else {
            return try picture(ofFrame: trial.frame, of: moving(film, as: trial), on: renderer)
        }
        let charts = try charts(for: trial, size: Self.chartSize, form: .rgb)
        let metrics = JobMetrics()
        let frame = try film.job(trial.frame, showing: charts, as: .rgb).run(
            on: renderer, metrics: metrics)
        return Still(frame, of: film, renderer: renderer, warnings: metrics.warnings.all)
    }

    /// The seconds that a frame of video takes at best, from decoded to ready to encode.
    func cost(at size: Size, in group: ThreadGroup) throws -> Double {
        let (trial, renderer) = (cases[1], try resources.renderer())
        let film = try film(for: trial, size: size, form: .video)
        guard standsAlone(trial, in: film) else {
            return try cost(of: moving(film, as: trial), from: trial.frame, in: group)
        }
        let charts = try charts(for: trial, size: size, form: .video)
        // The first also compiles, and a slow shader is not run again and again.
        var times: [Double] = []
        while times.count < 2 || (times.count < 10 && times.dropFirst().reduce(0, +) < 0.5) {
            try group.checkCancellation()
            // A frame that a renderer has seen before would spare it some of the work.
            let fresh = charts.map { Frame(format: $0.format, planes: $0.planes, owner: $0) }
            let time = try ContinuousClock().measure {
                _ = try film.job(trial.frame, showing: fresh, as: .video).run(on: renderer)
            }
            times.append(time.seconds)
        }
        return times.min() ?? 0
    }

    /// Whether its charts are all that a case's frame is drawn from.
    private func standsAlone(_ trial: Case, in film: Composition) -> Bool {
        let layout = film.layout(ofFrame: trial.frame)
        return layout.temporals.isEmpty && layout.sounds.isEmpty
            && layout.requests.count == trial.charts.count
    }

    private func plan(for trial: Case, size: Size, form: PictureForm) throws -> FramePlan {
        let film = try film(for: trial, size: size, form: form)
        let shape = SourceShape(format: film.format(form))
        let layout = film.layout(ofFrame: trial.frame)
        return try layout.plan(shapes: layout.requests.map { _ in shape }, format: shape.format)
    }

    /// A film of 1080p at 10 fps, drawn at `size`, whose clips' pictures are to be handed in.
    func film(
        for trial: Case, size: Size, form: PictureForm, followedBy last: [Effect] = []
    ) throws -> Composition {
        let sources = trial.charts.map { URL(filePath: "/\($0)") }
        var clips = sources.map { Clip(source: $0) }
        for index in clips.indices {
            clips[index].duration = 2
        }
        var timeline = Timeline(output: output(as: form), clips: clips)
        if file.kind == .transition {
            timeline.clips[1].transition = Transition(effect.name, duration: 1, effect.params)
            timeline.output.effects = last
        } else {
            timeline.clips[0].effects = [effect] + last
        }
        var info = SourceInfo(container: "chart")
        let format = FrameFormat(size: size, pixels: .rgba, color: .still)
        info.video = VideoInfo(codec: "chart", pixelFormat: "", format: format)
        return try composition(
            of: timeline, sources: Dictionary(uniqueKeysWithValues: sources.map { ($0, info) }),
            size: size)
    }

    func composition(
        of timeline: Timeline, sources: [URL: SourceInfo] = [:], size: Size
    ) throws -> Composition {
        do {
            return try Composition(
                NestedTimelines(timeline), sources: sources,
                library: engine.library(beside: .currentDirectory()),
                resolution: Resolution(size))
        } catch var error as HalationError where error.file == nil {
            // The place would be one in a timeline that the user has never seen.
            (error.file, error.place) = (file.name, nil)
            throw error
        }
    }

    private func charts(for trial: Case, size: Size, form: PictureForm) throws -> [Frame] {
        try trial.charts.map { name in
            let timeline = Timeline(output: output(as: form), clips: [try Clip.chart(name)])
            let chart = try Composition(
                NestedTimelines(timeline), sources: [:], library: EffectLibrary(folders: []),
                resolution: Resolution(size))
            return try chart.job(10, showing: [], as: form).run(on: resources.renderer())
        }
    }

    private func output(as form: PictureForm) -> Output {
        var output = Output(size: Resolution(width: 1_920, height: 1_080), fps: 10)
        output.background = form == .rgb ? .transparent : .black
        return output
    }
}

extension Composition {
    /// The work for a frame whose sources, from the bottom up, are given and not read.
    fileprivate func job(
        _ frame: Int, showing charts: [Frame], as form: PictureForm
    ) throws -> RenderJob {
        try FrameInputs(layout(ofFrame: frame), sources: charts.map { SourceFrame($0) }).job(
            in: format(form))
    }
}

extension Clip {
    /// Four seconds of one of the patterns of `test-chart`.
    package static func chart(_ pattern: String) throws -> Clip {
        var clip = Clip(color: .black, duration: 4)
        clip.effects = [try Effect(parsing: "test-chart:pattern=\(pattern)")]
        return clip
    }
}
