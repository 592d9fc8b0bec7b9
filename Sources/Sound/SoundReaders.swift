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

    /// A reader from the pool, which goes back to it when the stream is released.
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

        var channels: Int { owner.layout.count }

        func read(_ range: Range<Int>) throws -> Samples {
            let samples = try reader.item.read(range)
            if owner.trackCount > SoundReaders.maxOpenFiles { reader.item.closeFile() }
            try owner.warnings.add(reader.item.takeWarning())
            return samples
        }

        func forget() {
            reader.item.forget()
        }
    }

    /// That of the whole graph. Sources are brought to it as they are read.
    let layout: ChannelLayout
    private let warnings: WarningLog
    private let group: ThreadGroup
    /// A cut to the same file carries on with the same reader.
    private let idle = Pool<Key, AudioReader>(capacity: 4)
    private var trackCount = 0

    /// With more tracks playing than this, each closes its file between reads.
    private static let maxOpenFiles = 16

    init(layout: ChannelLayout, warnings: WarningLog, group: ThreadGroup) {
        self.layout = layout
        self.warnings = warnings
        self.group = group
    }

    func stream(of mix: SoundMix) throws -> any SoundStream {
        try applying(
            mix.effects, to: BlockSound(Mixer(mix, readers: self), group: group),
            over: 0..<mix.sampleCount)
    }

    private func applying(
        _ effects: [SoundEffect.Use], to input: any SoundStream, over range: Range<Int>
    ) throws -> any SoundStream {
        try effects.isEmpty
            ? input
            : FilteredSound(input, over: range, chain: SoundEffectChain(effects), group: group)
    }

    /// What a clip plays, at its speed, in its direction and through its effects, by sample from
    /// the clip's start.
    func stream(of part: SoundPart) throws -> any SoundStream {
        let (input, clip) = (try stream(of: part.input), part.placed.clip)
        let trimmed: any SoundStream =
            clip.reverse
            ? ReversedSound(input, before: part.sourceStart)
            : ShiftedSound(input, from: part.sourceStart)
        // The rounds of a loop may differ by a sample.
        let length = part.round(containing: part.samples.lowerBound).count + 1
        let ramp = part.placed.clock.ramp
        let timed =
            clip.speed == 1 && ramp == nil
            ? trimmed
            : StretchedSound(trimmed, speed: clip.speed, ramp: ramp, length: length, group: group)
        // Effects settle on what comes before a plain cut, so that a split in a clip is not heard.
        let start = part.placed.playsPlainly ? -part.sourceStart : 0
        return try applying(part.effects, to: timed, over: min(start, 0)..<length)
    }

    private func stream(of node: SoundNode) throws -> any SoundStream {
        switch node {
        case .mix(let mix):
            return try stream(of: mix)
        case .tracks(let file, let tracks):
            let reader = try idle.lease(Key(url: file.url, tracks: tracks)) {
                try AudioReader(file.url, info: file.info, tracks: tracks, layout: layout)
            }
            return Track(reader, of: self)
        }
    }
}
