import FoundationEssentials
import HalationCore
import HalationTimeline

extension Composition {
    /// The film as OpenTimelineIO text, and warnings that name what other programs will not read.
    ///
    /// Media is named by full URLs. Shaders, LUTs and fonts inside `folder` are relative to it.
    public func otio(relativeTo folder: URL? = nil) -> (text: String, warnings: [HalationError]) {
        var writer = OTIOWriter(timeline, folder: folder)
        let text = writer.text(of: picture.otioFilm)
        return (text, writer.warnings.map { $0.located(file: timeline.fileName) })
    }
}

extension FilmNode {
    fileprivate var otioFilm: OTIOWriter.Film {
        OTIOWriter.Film(fps: fps, folder: folder, mainCount: mainClips.count) { [clips] in
            clips.map {
                OTIOWriter.Entry(
                    $0.clip, place: $0.place, frames: $0.frames, source: $0.media?.info,
                    film: $0.film?.otioFilm, shows: $0.picture != nil || !$0.clip.burn,
                    sounds: $0.sound != nil)
            }
        }
    }
}
