/// What an export would do.
public struct ExportOutline: Hashable, Sendable {
    /// A run of frames with the same main clips.
    public struct Segment: Hashable, Sendable {
        /// The film's frames that it takes.
        public let frames: Range<Int>
        /// The clips in its first frame, hidden or not, from the bottom up.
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
    /// The export's segments, in order. An export of sound alone has none.
    public let segments: [Segment]

    /// Also tries all that the run would start with, short of decoding and of writing the output.
    init(_ plan: ExportPlan, tools: PictureTools?, warnings: WarningLog, group: ThreadGroup) throws
    {
        try FilmWriter.rehearse(plan, encoder: tools?.encoder)
        if plan.request.settings.shard != nil { try tools?.resources.store.checkIsWritable() }
        let composition = plan.request.composition
        var segments: [Segment] = []
        if let picture = plan.picture, let tools {
            var check = try RenderCheck(
                composition, format: picture.format, resources: tools.resources)
            for piece in picture.pieces {
                if piece.needsRendering {
                    try check.run(on: piece.frames, warnings: warnings, group: group)
                }
                segments.append(try Segment(piece, of: composition, format: picture.format))
            }
        }
        self.segments = segments
        var report = plan.report
        report.warnings = warnings.all
        self.report = report
    }
}

extension ExportOutline.Segment {
    fileprivate init(_ piece: Piece, of composition: Composition, format: FrameFormat) throws {
        let (main, layers) = composition.picture.clips(atFrame: piece.frames.lowerBound)
        let layout = composition.layout(ofFrame: piece.frames.lowerBound)
        self.init(
            frames: piece.frames, clips: (main + layers).map(\.name),
            passes: try layout.expectedPlan(in: format).dispatches.count,
            isCached: piece.isCached, isCopied: piece.copy != nil)
    }
}
