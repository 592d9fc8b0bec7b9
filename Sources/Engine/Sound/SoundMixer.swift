import FoundationEssentials

/// Mixes the sound of a film's clips, a block at a time. A source is open only while it sounds.
struct SoundMixer {
    private struct Key: Equatable {
        let url: URL
        let track: AudioInfo
    }

    private static let blockLength = Sound.rate / 10

    private let log: WorkLog
    private var remaining: Range<Int>
    private var waiting: ArraySlice<SoundPart>
    private var sounding: [(part: SoundPart, reader: Pool<Key, AudioReader>.Lease)] = []
    /// A cut to the same file carries on with the same reader.
    private let readers = Pool<Key, AudioReader>(capacity: 2)

    /// A mixer for some of a film's samples. `parts` are in order of their starts.
    init(_ parts: [SoundPart], samples: Range<Int>, log: WorkLog) {
        self.log = log
        remaining = samples
        waiting = parts.filter { $0.samples.overlaps(samples) }[...]
    }

    /// The next block of the mix, or nil after the last.
    mutating func next() throws -> [Sound.Sample]? {
        guard !remaining.isEmpty else { return nil }
        sounding.removeAll { $0.part.samples.upperBound <= remaining.lowerBound }
        while let part = waiting.first, part.samples.lowerBound <= remaining.lowerBound {
            waiting.removeFirst()
            let reader = try readers.lease(Key(url: part.source.url, track: part.track)) {
                try AudioReader(part.source.url, info: part.source.info, track: part.track)
            }
            sounding.append((part, reader))
        }
        // A block ends where any part starts or ends.
        let ends =
            sounding.map(\.part.samples.upperBound) + waiting.prefix(1).map(\.samples.lowerBound)
        let block =
            remaining.lowerBound..<ends.reduce(remaining.prefix(Self.blockLength).upperBound, min)
        remaining = block.upperBound..<remaining.upperBound
        var mix = [Sound.Sample](repeating: .zero, count: block.count)
        for (part, reader) in sounding {
            let offset = Sound.index(at: part.placed.clock.start) - part.samples.lowerBound
            let samples = try reader.item.read(block.moved(by: offset))
            try log.warn(reader.item.takeWarning())
            let steady = part.steadyGain(over: block)
            for index in mix.indices {
                mix[index] += samples[index] * (steady ?? part.gain(at: block.lowerBound + index))
            }
        }
        return mix
    }
}
