import HalationCore

/// What a clip's sound is taken from. Mixes hold parts and parts hold these, which makes a
/// composition's sound a graph.
package enum SoundNode: Sendable {
    /// The sum of some of a file's tracks.
    case tracks(MediaFile, [AudioInfo])
    case mix(SoundMix)

    /// Whether it is one channel.
    var isMono: Bool {
        guard case .tracks(_, let tracks) = self, let first = tracks.first else { return false }
        return first.routing?.speakers.count ?? first.channels == 1
    }

    /// Whether two give the same samples.
    func isSame(as other: SoundNode) -> Bool {
        switch (self, other) {
        case (.tracks(let file, let tracks), .tracks(let otherFile, let otherTracks)):
            file.url == otherFile.url && tracks == otherTracks
        case (.mix(let mix), .mix(let otherMix)): mix === otherMix
        default: false
        }
    }
}

extension SoundNode {
    /// Some of a file's channels, which are counted across its tracks.
    init(channels: [Int], of media: MediaFile?, place: String) throws {
        let tracks = media?.info.audioTracks ?? []
        let total = tracks.reduce(0) { $0 + $1.channels }
        guard let media, (1...64).contains(channels.count),
            channels.allSatisfy((0..<total).contains)
        else {
            let wrong = channels.first { !(0..<total).contains($0) }
            let choices =
                media == nil
                ? "only a media file has channels to pick"
                : total == 0
                    ? "the source has no sound"
                    : "the source has \((0..<total).map(String.init).listed(with: "and"))"
            throw HalationError(
                .invalidValue,
                (wrong.map { "there is no channel \($0)" } ?? "this must list 1 to 64 channels")
                    + ": \(choices)",
                place: place)
        }
        var first = 0
        let used = tracks.compactMap { track -> AudioInfo? in
            let own = first..<first + track.channels
            first = own.upperBound
            var track = track
            track.routing = AudioInfo.Routing(
                speakers: channels.map { _ in .unlabelled },
                channels: channels.map { own.contains($0) ? $0 - own.lowerBound : nil })
            return channels.contains(where: own.contains) ? track : nil
        }
        self = .tracks(media, used)
    }
}
