/// A timeline whose sources are frames in memory, for tests of planning and of pixels.
package struct Scene {
    package var timeline = Timeline(clips: [])
    private var sources: [URL: (info: SourceInfo, frames: [Frame])] = [:]

    /// An empty scene at 30 fps. Without a size, it takes that of its first clip.
    package init(size: Size? = nil) {
        timeline.output = Output(size: size.map(Resolution.init), fps: 30)
    }

    /// A scene of one picture at its own size.
    package init(_ frame: Frame, effects: [Effect] = []) {
        self.init(size: frame.format.size)
        var clip = clip(frame)
        clip.effects = effects
        timeline.clips = [clip]
    }

    /// A clip of a video that shows `frame` and any `later` ones, and holds the last until ten
    /// seconds are up. The caller adds it to the timeline.
    package mutating func clip(
        _ frame: Frame, then later: [Frame] = [], orientation: Orientation = .upright,
        hasSound: Bool = false
    ) -> Clip {
        var video = VideoInfo(
            codec: "rawvideo", pixelFormat: frame.format.pixels.name, format: frame.format)
        (video.fps, video.orientation) = (30, orientation)
        var info = SourceInfo(container: "memory")
        (info.video, info.duration) = (video, 10)
        if hasSound {
            info.audioTracks = [
                AudioInfo(codec: "pcm", sampleRate: 48_000, channels: 2, streamIndex: 1)
            ]
            info.defaultSound = info.audioTracks
        }
        let url = URL(filePath: "/source\(sources.count).mp4")
        sources[url] = (info, [frame] + later)
        return Clip(source: url)
    }

    package func composition() throws -> Composition {
        try Composition(
            NestedTimelines(timeline), sources: sources.mapValues(\.info),
            library: EffectLibrary(folders: [timeline.baseFolder]))
    }

    /// The plan for a frame in a pixel format, and the source frames that go with it. Without a
    /// `transfer`, it has the film's. Whatever it needs of other frames is drawn on `device`.
    package func plan(
        frame: Int = 0, as pixels: PixelFormat = .rgba, transfer: Transfer? = nil,
        on device: TestDevice = .quickest
    ) throws -> (plan: FramePlan, sources: [Frame]) {
        let composition = try composition()
        let format = FrameFormat(
            size: composition.size, pixels: pixels, transfer: transfer ?? timeline.output.color)
        let job = try inputs(ofFrame: frame, in: composition, on: device.renderer()).job(in: format)
        return (job.plan, job.frames)
    }

    private func inputs(
        ofFrame frame: Int, in film: some LayoutSource, on renderer: any Renderer
    ) throws -> FrameInputs {
        let layout = film.layout(ofFrame: frame, step: 1, unsteady: [])
        let shown = layout.requests.map { request -> SourceFrame? in
            guard case .media(let file, _, _) = request.subject.source.content,
                let frames = sources[file.url]?.frames
            else { return nil }
            let number = ((request.time * 30).roundedUp - 1).clamped(to: 0...frames.count - 1)
            var source = SourceFrame(frames[number])
            source.shape = request.subject.source.corrected(source.shape)
            return source
        }
        var inputs = FrameInputs(layout, sources: shown)
        inputs.context.pasts = try layout.temporals.map { try past(for: $0, on: renderer) }
        return inputs
    }

    /// Draws all from the start of its run, and keeps nothing from one frame to the next.
    private func past(for request: TemporalRequest, on renderer: any Renderer) throws -> EffectPast
    {
        var past = EffectPast()
        let effect = request.effect
        let start = effect.runStart(ofFrame: request.frame)
        for frame in (start ?? request.frame)...request.frame {
            for (offset, number) in effect.window(around: frame) {
                let (job, input) = try inputs(ofFrame: number, in: effect.input, on: renderer)
                    .inputJob()
                past.inputs[offset] = input(try renderer.render(job.plan, from: job.frames).kept[0])
            }
            guard start != nil else { continue }
            (past.previous, past.current) = (past.current, [:])
            let job = try inputs(ofFrame: frame, in: effect.feedback, on: renderer).feedbackJob(
                after: past)
            let kept = try renderer.render(job.plan, from: job.frames).kept
            past.current = Dictionary(uniqueKeysWithValues: zip(effect.file.feedbackNames, kept))
        }
        return past
    }

    package func render(
        on device: TestDevice, frame: Int = 0, as pixels: PixelFormat = .rgba,
        transfer: Transfer? = nil
    ) throws -> Frame {
        let (plan, sources) = try plan(frame: frame, as: pixels, transfer: transfer, on: device)
        return try plan.untouchedSource.map { sources[$0] }
            ?? device.renderer().render(plan, from: sources).frame
    }
}

extension Effect {
    /// An effect from GLSL text, whose file lasts as long as the workspace does.
    package init(glsl: String, in workspace: Workspace) throws {
        self.init(try workspace.write("effect\(workspace.names.count).glsl", glsl).path)
    }
}
