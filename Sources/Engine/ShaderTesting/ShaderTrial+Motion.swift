import Glibc
import HalationPasses

// A shader that reads other frames or the sound is tried on charts that sway, to a made-up beat.
extension ShaderTrial {
    /// How the frame at a block's edge differs from that of a run with no edge.
    package struct Seam: Sendable {
        /// The effect's own memory and its step in code values of 255, unless it remembers all.
        package let own: (memory: Int, step: Int)?
        /// The least of the memories that were tried whose step is within the tolerance.
        package let suggestion: Int?
    }

    package static let triedMemories = [4, 8, 15, 30, 60, 120]

    /// Nil if it has no feedback.
    package func seam(tolerance: Int) async throws -> Seam? {
        guard let stated = file.memory, !file.parameters.contains(where: { $0.name == "memory" })
        else { return nil }
        return try await onDedicatedThread("shader") { group in
            func pixels(remembering memory: ParameterValue) throws -> [UInt8] {
                try group.checkCancellation()
                var timeline = try film(for: cases[0], size: Self.chartSize, form: .video).timeline
                (timeline.output.fps, timeline.clips[0].duration) = (30, 9)
                timeline.clips[0].effects[0].params["memory"] = Animated(memory)
                let film = try moving(timeline, as: cases[0], size: Size(width: 240, height: 135))
                let edge = Segment.longestFrameCount(at: film.fps)
                return try picture(ofFrame: edge, of: film, on: resources.renderer()).rgba()
            }
            let unbroken = try pixels(remembering: "all")
            func step(_ memory: Int) throws -> Int {
                let gaps = try zip(pixels(remembering: ParameterValue(Double(memory))), unbroken)
                    .map { abs(Int($0) - Int($1)) }
                // As in a golden picture, one in a thousand may be off.
                return gaps.sorted(by: >)[gaps.count / 1_000]
            }
            var own = effect.params["memory"]?.keyframes.first?.value.numbers?.first.map { Int($0) }
            if effect.params["memory"] == nil, case .frames(let count) = stated { own = count }
            return Seam(
                own: try own.map { ($0, try step($0)) },
                suggestion: try Self.triedMemories.first { try step($0) <= tolerance })
        }
    }

    func moving(_ film: Composition, as trial: Case) throws -> Composition {
        try moving(film.timeline, as: trial, size: film.size)
    }

    private func moving(_ still: Timeline, as trial: Case, size: Size) throws -> Composition {
        var timeline = still
        for (index, pattern) in trial.charts.enumerated() {
            var chart = try Clip.chart(pattern)
            (chart.duration, chart.scale) = (10, 1.25)
            chart.position = Animated(
                keyframes: (0...5).map {
                    Keyframe(at: Time(2 * $0), value: [$0 % 2 == 0 ? 0.4 : 0.6, 0.5])
                })
            var inner = Timeline(clips: [chart])
            inner.output.background = still.output.background
            (timeline.clips[index].source, timeline.clips[index].timeline) = (nil, inner)
        }
        return try composition(of: timeline, size: size)
    }

    func picture(
        ofFrame frame: Int, of film: Composition, on renderer: any Renderer
    ) throws -> Still {
        let (pipeline, resources) = pipeline(on: renderer)
        defer { pipeline.close() }
        return try Still(
            frame: frame, of: film, from: pipeline, resources: resources, group: ThreadGroup())
    }

    /// The seconds that the quickest of a few frames takes, its chart included.
    func cost(of film: Composition, from first: Int, in group: ThreadGroup) throws -> Double {
        let renderer = try resources.renderer()
        let pipeline = pipeline(on: renderer).pipeline
        defer { pipeline.close() }
        let course = FramePipeline.Course(step: 1) { try group.checkCancellation() }
        let start = file.kind == .transition ? first : 0
        return try (start..<start + 3).map { frame in
            try ContinuousClock().measure {
                _ = try pipeline.inputs(ofFrame: frame, in: film, on: course)
                    .job(in: film.format(.video)).run(on: renderer)
            }.seconds
        }.min() ?? 0
    }

    private func pipeline(
        on renderer: any Renderer
    ) -> (pipeline: FramePipeline, resources: EngineResources) {
        var settings = resources.settings
        settings.cacheFolder = nil
        let own = EngineResources(settings: settings, renderer: renderer)
        let sound = SoundAnalyzer { _, samples in samples.map(Self.beat) }
        return (FramePipeline(for: .export, resources: own, sound: sound), own)
    }

    /// Three tones that are struck twice a second.
    private static func beat(atSample index: Int) -> Float {
        let time = Double(index) / Double(Sound.rate)
        let tones = [(80.0, 0.6), (1_000, 0.25), (6_000, 0.1)].reduce(0) {
            $0 + $1.1 * sin(2 * .pi * $1.0 * time)
        }
        return Float(tones * exp(-6 * (time - (2 * time).rounded(.down) / 2)))
    }
}
