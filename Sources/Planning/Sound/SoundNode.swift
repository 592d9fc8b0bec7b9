import HalationCore

/// What a clip's sound is taken from. Mixes hold parts and parts hold these, which makes a
/// composition's sound a graph.
package enum SoundNode: Sendable {
    /// The sum of some of a file's tracks.
    case tracks(MediaFile, [AudioInfo])
    case mix(SoundMix)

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
