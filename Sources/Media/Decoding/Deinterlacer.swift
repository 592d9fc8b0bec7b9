import CHalationLibav
import HalationCore

/// Makes a whole picture of either field of an interlaced frame.
///
/// The result depends only on the frame and its two neighbours, so it is the same after a seek.
final class Deinterlacer {
    private let threads: Int
    /// The filter and the last two frames that it had, with which the next frame needs one more.
    private var running: (graph: FilterGraph, frames: [CodecFrame])?
    private var frameCount: Int64 = 0
    /// It makes the later fields' pictures too, once one has been asked for.
    private var makesBoth = false
    private var latest: (frame: CodecFrame, pictures: [CodecFrame])?

    init(threads: Int) {
        self.threads = threads
    }

    /// `field` is 0 for the earlier one, and 1 for the later.
    func progressive(
        field: Int, of picture: CodecFrame, between before: CodecFrame?, and after: CodecFrame?
    ) throws -> CodecFrame {
        // The filter needs a few lines of chroma to work on.
        guard picture.isInterlaced, picture.size.shorterSide >= 16 else { return picture }
        if field > 0, !makesBoth { (makesBoth, running, latest) = (true, nil, nil) }
        if let latest, latest.frame === picture { return latest.pictures[field] }
        func ifAlike(_ other: CodecFrame?) -> CodecFrame? {
            other?.size == picture.size && other?.pixels == picture.pixels ? other : nil
        }
        let (start, next) = ([ifAlike(before), picture].compactMap(\.self), ifAlike(after))
        let graph = try graph(after: start, like: picture)
        running = next.map { (graph, [picture, $0]) }
        let pictures = Array(
            try ([picture, picture] + feed(next, to: graph)).suffix(makesBoth ? 2 : 1))
        latest = (picture, pictures)
        return pictures[field]
    }

    /// A filter whose latest frames are these.
    private func graph(after frames: [CodecFrame], like model: CodecFrame) throws -> FilterGraph {
        if let running, running.frames.elementsEqual(frames, by: ===) { return running.graph }
        let graph = try FilterGraph(
            "bwdif=mode=\(makesBoth ? "send_field" : "send_frame")", for: model, timeBase: 1,
            threads: threads)
        for frame in frames {
            _ = try feed(frame, to: graph)
        }
        return graph
    }

    private func feed(_ frame: CodecFrame?, to graph: FilterGraph) throws -> [CodecFrame] {
        frame?.handle.pointee.pts = frameCount
        frameCount += 1
        return try graph.filter(frame)
    }
}
