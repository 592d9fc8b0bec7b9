/// A timeline whose sources are frames in memory, for tests of planning and of pixels.
package struct Scene {
    package var timeline = Timeline(clips: [])
    private var sources: [URL: (info: SourceInfo, frame: Frame)] = [:]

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

    /// A clip of a video that shows `frame` for ten seconds. The caller adds it to the timeline.
    package mutating func clip(
        _ frame: Frame, orientation: Orientation = .upright, hasSound: Bool = false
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
        }
        let url = URL(filePath: "/source\(sources.count).mp4")
        sources[url] = (info, frame)
        return Clip(source: url)
    }

    package func composition() throws -> Composition {
        try Composition(
            NestedTimelines(timeline), sources: sources.mapValues(\.info),
            library: EffectLibrary(folders: [timeline.baseFolder]))
    }

    /// The plan for a frame in a pixel format, and the source frames that go with it. Without a
    /// `transfer`, it has the film's.
    package func plan(
        frame: Int = 0, as pixels: PixelFormat = .rgba, transfer: Transfer? = nil
    ) throws -> (plan: FramePlan, sources: [Frame]) {
        let composition = try composition()
        let layout = composition.layout(ofFrame: frame)
        let shown = layout.requests.map { request -> SourceFrame? in
            guard case .media(let file, _, _) = request.subject.source.content,
                var source = sources[file.url].map({ SourceFrame($0.frame) })
            else { return nil }
            source.shape = request.subject.source.corrected(source.shape)
            return source
        }
        let format = FrameFormat(
            size: composition.size, pixels: pixels, transfer: transfer ?? timeline.output.color)
        let job = try FrameInputs(layout, sources: shown).job(in: format)
        return (job.plan, job.frames)
    }

    package func render(
        on device: TestDevice, frame: Int = 0, as pixels: PixelFormat = .rgba,
        transfer: Transfer? = nil
    ) throws -> Frame {
        let (plan, sources) = try plan(frame: frame, as: pixels, transfer: transfer)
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
