import FoundationEssentials

/// Runs one effect or transition on the test charts, as it would run on footage.
package struct ShaderTrial: Sendable {
    /// One of the fixed pictures that a shader is tried on.
    package struct Case: Hashable, Sendable {
        package let name: String
        /// The charts that go in: one, or two for a transition.
        fileprivate let charts: [String]
        fileprivate let frame: Int
    }

    var workshop: Workshop { engine.workshop }
    private let engine: CompositionEngine
    private let effect: Effect
    private let file: EffectFile

    package static let chartSize = Size(width: 480, height: 270)

    /// Compiles the shader, and checks the parameters' values.
    init(_ effect: Effect, engine: CompositionEngine) throws {
        self.engine = engine
        self.effect = effect
        file = try engine.library(beside: .currentDirectory()).definition(named: effect.name).file
        try ShaderCompiler(cache: workshop.cache).check(file)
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

    /// Whether it joins the pass of what comes before it. The `color` effects after it always join.
    package var fusesWithEarlier: Bool { file.isPointwise }

    /// The GLSL or the SPIR-V of each dispatch that a frame of video takes.
    package func listings(inSPIRV: Bool) throws -> [String] {
        let compiler = ShaderCompiler(cache: workshop.cache)
        return try plan(for: cases[0], size: Size(width: 1_920, height: 1_080), form: .video).passes
            .map(\.program).map { inSPIRV ? try compiler.listing(of: $0) : $0.glsl + $0.plainHost }
    }

    /// The shader's picture for a case, or with `judge` that of `show-invalid` on that renderer.
    func picture(for trial: Case, judgedBy judge: (any Renderer)? = nil) throws -> Still {
        let renderer = try judge ?? workshop.renderer()
        let film = try film(
            for: trial, size: Self.chartSize, form: .rgb,
            followedBy: judge == nil ? [] : [Effect("show-invalid")])
        let pictures = try charts(for: trial, size: Self.chartSize, form: .rgb)
        let (rendering, _) = try film.render(trial.frame, from: pictures, as: .rgb, with: renderer)
        return Still(
            rendering.frame, of: film, renderer: renderer,
            warnings: [rendering.warning].compactMap(\.self))
    }

    /// The seconds that a frame of video takes at best, from decoded to ready to encode.
    func cost(at size: Size, in group: ThreadGroup) throws -> Double {
        let (trial, renderer) = (cases[1], try workshop.renderer())
        let film = try film(for: trial, size: size, form: .video)
        let charts = try charts(for: trial, size: size, form: .video)
        // The first also compiles, and a slow shader is not run again and again.
        var times: [Double] = []
        while times.count < 2 || (times.count < 10 && times.dropFirst().reduce(0, +) < 0.5) {
            try group.checkCancellation()
            // A frame that a renderer has seen before would spare it some of the work.
            let pictures = charts.map { chart in
                let frame = chart.source.frame
                let fresh = Frame(format: frame.format, planes: frame.planes, owner: frame)
                return OpenSources.Picture(
                    clip: chart.clip, source: SourceFrame(fresh), isFromProxy: false)
            }
            times.append(
                try ContinuousClock().measure {
                    _ = try film.render(trial.frame, from: pictures, as: .video, with: renderer)
                }.seconds)
        }
        return times.min() ?? 0
    }

    private func plan(for trial: Case, size: Size, form: PictureForm) throws -> FramePlan {
        let film = try film(for: trial, size: size, form: form)
        let shape = SourceShape(format: film.format(form))
        return try film.plan(
            frame: trial.frame, sources: trial.charts.indices.map { ($0, shape) },
            format: shape.format)
    }

    /// A film of 1080p at 10 fps, drawn at `size`, whose clips' pictures are to be handed in.
    private func film(
        for trial: Case, size: Size, form: PictureForm, followedBy last: [Effect] = []
    ) throws -> Composition {
        let source = URL(filePath: "/chart")
        var clips = trial.charts.map { _ in Clip(source: source) }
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
        do {
            return try Composition(
                timeline, sources: [source: info],
                library: engine.library(beside: .currentDirectory()),
                resolution: Resolution(size))
        } catch var error as HalationError where error.file == nil {
            // The place would be one in a timeline that the user has never seen.
            (error.file, error.place) = (file.name, nil)
            throw error
        }
    }

    private func charts(
        for trial: Case, size: Size, form: PictureForm
    ) throws -> [OpenSources.Picture] {
        try trial.charts.enumerated().map { index, name in
            let chart = try Composition(
                Timeline(output: output(as: form), clips: [Clip.chart(name)]), sources: [:],
                library: EffectLibrary(folders: []), resolution: Resolution(size))
            let (rendering, _) = try chart.render(10, from: [], as: form, with: workshop.renderer())
            return OpenSources.Picture(
                clip: index, source: SourceFrame(rendering.frame), isFromProxy: false)
        }
    }

    private func output(as form: PictureForm) -> Output {
        var output = Output(size: Resolution(width: 1_920, height: 1_080), fps: 10)
        output.background = form == .rgb ? .transparent : .black
        return output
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
