import FoundationEssentials
import HalationCache
import HalationCore
import HalationTimeline

extension FilmNode {
    /// Hashes all that decides its sound. As in `SegmentDigest`, a clip counts by its JSON, less
    /// the keys that are known not to matter.
    package func soundDigest(state: (URL) throws -> String) rethrows -> Digest {
        var known: [ObjectIdentifier: Digest] = [:]
        return try soundDigest(known: &known, state: state)
    }

    private func soundDigest(
        known: inout [ObjectIdentifier: Digest], state: (URL) throws -> String
    ) rethrows -> Digest {
        if let digest = known[ObjectIdentifier(self)] { return digest }
        var output = Output()
        (output.audioEffects, output.channels) = (
            timeline.output.audioEffects, timeline.output.channels
        )
        var parts: [any CustomStringConvertible] = [output.json.text(), fps]
        // A silent main clip still decides where its neighbours fade.
        parts.append(mainClips.map(\.frames))
        for placed in clips where placed.sound != nil {
            var clip = placed.clip
            (clip.source, clip.timeline, clip.effects, clip.metadata) = (nil, nil, [], nil)
            let source =
                try placed.media.map { try state($0.url) }
                ?? placed.film?.soundDigest(known: &known, state: state).description ?? ""
            parts += [placed.place, placed.frames, clip.json.text(isPretty: false), source]
        }
        let digest = Digest(list: parts)
        known[ObjectIdentifier(self)] = digest
        return digest
    }
}
