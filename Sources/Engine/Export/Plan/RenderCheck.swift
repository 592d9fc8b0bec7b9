/// Finds what decoders and renderers would refuse of some frames, without making any.
struct RenderCheck {
    private let composition: Composition
    private let format: FrameFormat
    private let resources: EngineResources
    /// The sets of clips that have been tried together.
    private var tried: Set<[ObjectIdentifier]> = []

    init(_ composition: Composition, format: FrameFormat, resources: EngineResources) throws {
        self.composition = composition
        self.format = format
        self.resources = resources
        let sources = composition.allClips.compactMap(\.picture?.source)
        if sources.contains(where: { !$0.isStill && $0.video != nil }) {
            try resources.decoding.checkPresence()
        }
    }

    mutating func run(on frames: Range<Int>, warnings: WarningLog, group: ThreadGroup) throws {
        // Every renderer runs every built-in effect.
        guard composition.hasOwnShaders else { return }
        let renderer = try resources.renderer() as? AutomaticRenderer
        // A clip may start, fade in or come out from under another in any frame.
        for frame in frames {
            try group.checkCancellation()
            let layout = composition.layout(ofFrame: frame)
            guard tried.insert(layout.clips.map(ObjectIdentifier.init)).inserted else { continue }
            // Text has no shape until it is drawn, so a picture of its canvas stands in.
            let shapes = layout.requests.map { request in
                request.subject.source.expectedShape
                    ?? request.subject.canvas.map {
                        SourceShape(
                            format: FrameFormat(size: $0.size, pixels: .rgba, color: .still))
                    }
            }
            try warnings.add(renderer?.warning(about: layout.plan(shapes: shapes, format: format)))
        }
    }
}
