import FoundationEssentials
import HalationCore
import HalationTimeline

extension Composition {
    /// The film as OpenTimelineIO text, and warnings that name what other programs will not read.
    ///
    /// Media is named by full URLs. Shaders, LUTs and fonts inside `folder` are relative to it.
    public func otio(relativeTo folder: URL? = nil) -> (text: String, warnings: [HalationError]) {
        let entries = clips.map {
            OTIOWriter.Entry($0.clip, place: $0.place, frames: $0.frames, source: $0.source?.info)
        }
        let mainCount = timeline.clips.count
        var writer = OTIOWriter(timeline, fps: fps, folder: folder)
        let text = writer.text(
            main: Array(entries[..<mainCount]), layers: Array(entries[mainCount...]))
        return (text, writer.warnings.map { $0.located(file: timeline.fileName) })
    }
}
