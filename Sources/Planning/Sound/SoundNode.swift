import HalationCore

/// What a clip's sound is taken from. Mixes hold parts and parts hold these, which makes a
/// composition's sound a graph.
package enum SoundNode: Sendable {
    case track(MediaFile, AudioInfo)
    case mix(SoundMix)

    /// Whether two give the same samples.
    func isSame(as other: SoundNode) -> Bool {
        switch (self, other) {
        case (.track(let file, let track), .track(let otherFile, let otherTrack)):
            file.url == otherFile.url && track == otherTrack
        case (.mix(let mix), .mix(let otherMix)): mix === otherMix
        default: false
        }
    }
}
