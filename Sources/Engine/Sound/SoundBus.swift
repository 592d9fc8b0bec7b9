import FoundationEssentials

/// Adds up the sound of some clips, from front to back. A source is open only while it sounds.
struct SoundBus {
    private struct Key: Equatable {
        let url: URL
        let track: AudioInfo
    }

    private struct Voice {
        let part: SoundPart
        let reader: Pool<Key, AudioReader>.Lease
        let sound: ClipSound
    }

    private let log: WorkLog
    private let group: ThreadGroup
    private var waiting: ArraySlice<SoundPart>
    private var sounding: [Voice] = []
    /// A cut to the same file carries on with the same reader.
    private let readers = Pool<Key, AudioReader>(capacity: 2)

    /// With more voices than this, each closes its file between blocks.
    private static let mostOpenFiles = 16

    /// `parts` are in order of their starts.
    init(_ parts: [SoundPart], log: WorkLog, group: ThreadGroup) {
        self.log = log
        self.group = group
        waiting = parts[...]
    }

    /// Adds the clips' sound to a block that starts at the film's sample `start`.
    mutating func add(to mix: inout [Sound.Sample], from start: Int, ducking: Envelope?) throws {
        let block = start..<start + mix.count
        for voice in sounding {
            try add(voice, to: &mix, over: block, ducking: ducking)
        }
        sounding.removeAll { $0.part.samples.upperBound <= block.upperBound }
        while let part = waiting.first, part.samples.lowerBound < block.upperBound {
            waiting.removeFirst()
            guard part.samples.overlaps(block) else { continue }
            let reader = try readers.lease(Key(url: part.source.url, track: part.track)) {
                try AudioReader(part.source.url, info: part.source.info, track: part.track)
            }
            let sound = ClipSound(part, reader: reader.item, group: group)
            let voice = Voice(part: part, reader: reader, sound: sound)
            try add(voice, to: &mix, over: block, ducking: ducking)
            if part.samples.upperBound > block.upperBound { sounding.append(voice) }
        }
    }

    private func add(
        _ voice: Voice, to mix: inout [Sound.Sample], over block: Range<Int>, ducking: Envelope?
    ) throws {
        let part = voice.part
        var rest = block.clamped(to: part.samples)
        while !rest.isEmpty {
            let round = part.round(containing: rest.lowerBound)
            let run = rest.clamped(to: round)
            var sound = try voice.sound.read(run.moved(by: -round.lowerBound))
            part.shape(&sound, from: run.lowerBound)
            ducking?.apply(to: &sound, from: run.lowerBound, decibels: Float(part.placed.clip.duck))
            let offset = run.lowerBound - block.lowerBound
            for index in sound.indices {
                mix[offset + index].add(sound[index])
            }
            rest = run.upperBound..<rest.upperBound
        }
        if sounding.count >= Self.mostOpenFiles { voice.reader.item.rest() }
        try log.warn(voice.reader.item.takeWarning())
    }
}
