/// What an export would do.
public struct ExportOutline: Hashable, Sendable {
    /// A run of frames with the same main clips.
    public struct Segment: Hashable, Sendable {
        /// The film's frames that it takes.
        public let frames: Range<Int>
        /// The clips that show in its first frame, from the bottom up.
        public let clips: [String]
        /// How many dispatches that frame takes. With none, it goes straight to the encoder.
        public let passes: Int
        /// Whether the cache has it.
        public let isCached: Bool
        /// Whether it is a source's own packets.
        public let isCopied: Bool
    }

    /// The report that the export would start with.
    public let report: ExportReport
    /// The film's segments.
    public let segments: [Segment]

    init(_ export: Export, in group: ThreadGroup) throws {
        let composition = export.composition
        let picture = try PicturePlan.make(for: export, commits: false, in: group)
        segments = try (picture?.pieces ?? []).compactMap { piece in
            guard let encoder = picture?.encoder else { return nil }
            let frames = piece.frames
            let visible = composition.visibleClips(atFrame: frames.lowerBound)
            let sources = visible.compactMap { index in
                composition.clips[index].source?.info.video.map {
                    (index, SourceShape(format: $0.format))
                }
            }
            let plan = try composition.plan(
                frame: frames.lowerBound, sources: sources, format: encoder.format)
            if piece.needsRendering {
                let renderer = try picture?.export.workshop.renderer() as? AutomaticRenderer
                try export.log.warn(renderer?.warning(about: plan))
            }
            return Segment(
                frames: frames, clips: visible.map { composition.clips[$0].name },
                passes: plan.passes.count, isCached: piece.isCached, isCopied: piece.copy != nil)
        }
        report = try export.report(of: picture)
    }
}
