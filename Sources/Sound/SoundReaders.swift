import FoundationEssentials
import HalationCore
import HalationMedia
import HalationPlanning

/// Opens the streams of a sound graph, and shares its readers among all its mixes.
final class SoundReaders {
    private struct Key: Equatable {
        let url: URL
        let tracks: [AudioInfo]
    }

    /// A reader on loan.
    private final class Track: SoundStream {
        let reader: Pool<Key, AudioReader>.Lease
        let owner: SoundReaders

        init(_ reader: Pool<Key, AudioReader>.Lease, of owner: SoundReaders) {
            self.reader = reader
            self.owner = owner
            owner.trackCount += 1
        }

        deinit {
            owner.trackCount -= 1
        }

        func read(_ range: Range<Int>) throws -> [Sound.Sample] {
            let samples = try reader.item.read(range)
            if owner.trackCount > SoundReaders.mostOpenFiles { reader.item.rest() }
            try owner.warnings.add(reader.item.takeWarning())
            return samples
        }

        func forget() {
            reader.item.forget()
        }
    }

    private let warnings: WarningLog
    private let group: ThreadGroup
    /// A cut to the same file carries on with the same reader.
    private let idle = Pool<Key, AudioReader>(capacity: 4)
    private var trackCount = 0

    /// With more tracks playing than this, each closes its file between reads.
    private static let mostOpenFiles = 16

    init(warnings: WarningLog, group: ThreadGroup) {
        self.warnings = warnings
        self.group = group
    }

    func stream(of mix: SoundMix) -> any SoundStream {
        BlockSound(Mixer(mix, readers: self), group: group)
    }

    /// What a clip plays, at its speed and in its direction, by sample from the clip's start.
    func stream(of part: SoundPart) throws -> any SoundStream {
        let (input, clip) = (try stream(of: part.input), part.placed.clip)
        let trimmed: any SoundStream =
            clip.reverse
            ? ReversedSound(input, before: part.sourceStart)
            : ShiftedSound(input, from: part.sourceStart)
        guard clip.speed != 1 else { return trimmed }
        // The rounds of a loop may differ by a sample.
        let length = part.round(containing: part.samples.lowerBound).count + 1
        return StretchedSound(trimmed, speed: clip.speed, length: length, group: group)
    }

    private func stream(of node: SoundNode) throws -> any SoundStream {
        switch node {
        case .mix(let mix):
            return stream(of: mix)
        case .tracks(let file, let tracks):
            let reader = try idle.lease(Key(url: file.url, tracks: tracks)) {
                try AudioReader(file.url, info: file.info, tracks: tracks)
            }
            return Track(reader, of: self)
        }
    }
}
