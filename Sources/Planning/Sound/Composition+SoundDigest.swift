import FoundationEssentials
import HalationCache
import HalationCore
import HalationTimeline

extension Composition {
    /// Hashes all that decides its sound. As in `SegmentDigest`, a clip counts by its JSON, less
    /// the keys that are known not to matter.
    package func soundDigest(state: (URL) throws -> String) rethrows -> Digest {
        var digests: [ObjectIdentifier: Digest] = [:]
        for film in films.reversed() {
            var output = Output()
            (output.audioEffects, output.channels) = (
                film.timeline.output.audioEffects, film.timeline.output.channels
            )
            var parts: [any CustomStringConvertible] = [output.json.text(), film.fps]
            // A silent main clip still decides where its neighbours fade.
            parts.append(film.mainClips.map(\.frames))
            for placed in film.clips where placed.sound != nil {
                var clip = placed.clip
                (clip.source, clip.timeline, clip.effects, clip.metadata) = (nil, nil, [], nil)
                let source =
                    try placed.media.map { try state($0.url) }
                    ?? placed.film.flatMap { digests[ObjectIdentifier($0)]?.description } ?? ""
                parts += [placed.place, placed.frames, clip.json.text(isPretty: false), source]
            }
            digests[ObjectIdentifier(film)] = Digest(list: parts)
        }
        return digests[ObjectIdentifier(picture)] ?? Digest("")
    }
}
