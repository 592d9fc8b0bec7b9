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
        OTIOWriter.Film(fps: fps, folder: folder, mainCount: mainClips.count) { [clips, fps] in
            clips.map {
                OTIOWriter.Entry(
                    $0.atMeanSpeed(fps: fps), place: $0.place, frames: $0.frames,
                    source: $0.media?.info,
                    film: $0.film?.otioFilm, shows: $0.picture != nil || !$0.clip.burn,
                    sounds: $0.sound != nil)
            }
        }
    }
}

extension PlacedClip {
    /// Other programs know no ramp, and are given the speed that plays the same stretch.
    fileprivate func atMeanSpeed(fps: Rational) -> Clip {
        guard clock.ramp != nil else { return clip }
        var steady = clip
        steady.speed = (clock.end - clip.in) * fps / Rational(clock.period)
        return steady
    }
}
