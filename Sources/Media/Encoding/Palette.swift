import CHalationLibav
import HalationCore

/// The 256 colours that suit a whole film best, and the film's frames in those colours.
///
/// The frames go through one graph twice: first to be counted, and then to be mapped. Neither
/// half keeps any, so memory does not grow with the film.
final class Palette {
    private var graph: FilterGraph?
    /// Nil once the film has proved to have too many colours for it.
    private var exact: ExactPalette? = ExactPalette()
    private var studiedCount: Int64 = 0

    func study(frameCount: Int, next: () throws -> CodecFrame) throws {
        // Dithering only what has changed keeps the rest still, and the file small.
        let filters = """
            split[first][second];\
            [first]trim=end_frame=\(frameCount),palettegen[colors];\
            [second]trim=start_frame=\(frameCount)[film];\
            [film][colors]paletteuse=diff_mode=rectangle
            """
        for _ in 0..<frameCount {
            let picture = try next()
            if exact?.add(picture) == false { exact = nil }
            graph = try graph ?? FilterGraph(filters, for: picture, timeBase: 1)
            picture.handle.pointee.pts = studiedCount
            studiedCount += 1
            _ = try graph?.filter(picture)
        }
    }

    /// Takes a frame, or nil after the last, and returns the frames that this completes.
    func map(_ picture: CodecFrame?) throws -> [CodecFrame] {
        guard let graph else { throw HalationError(.encoderFailed, "the GIF has no palette yet") }
        if let exact { return try picture.map { [try exact.map($0)] } ?? [] }
        picture?.handle.pointee.pts += studiedCount
        let results = try graph.filter(picture)
        for result in results {
            result.handle.pointee.pts -= studiedCount
        }
        return results
    }
}
