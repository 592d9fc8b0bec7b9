import HalationCore
import HalationPlanning

/// Adds up the sound of some clips, from front to back. A source is open only while it sounds.
struct SoundBus {
    private typealias Voice = (part: SoundPart, sound: any SoundStream)

    private let parts: [SoundPart]
    private let readers: SoundReaders
    private var waiting: ArraySlice<SoundPart>
    private var sounding: [Voice] = []
    /// Those that sounded before a restart, which the next block may take up again.
    private var paused: [ObjectIdentifier: any SoundStream] = [:]

    /// `parts` are in order of their starts.
    init(_ parts: [SoundPart], readers: SoundReaders) {
        self.parts = parts
        self.readers = readers
        waiting = parts[...]
    }

    /// Makes it ready for a block anywhere.
    mutating func restart() {
        for voice in sounding {
            paused[ObjectIdentifier(voice.part.placed)] = voice.sound
        }
        (waiting, sounding) = (parts[...], [])
    }

    /// Adds the clips' sound to a block that starts at the film's sample `start`.
    mutating func add(to mix: inout Samples, from start: Int, ducking: Envelope?) throws {
        let block = start..<start + mix.count
        for voice in sounding {
            try add(voice, to: &mix, over: block, ducking: ducking)
        }
        sounding.removeAll { $0.part.samples.upperBound <= block.upperBound }
        while let part = waiting.first, part.samples.lowerBound < block.upperBound {
            waiting.removeFirst()
            guard part.samples.overlaps(block) else { continue }
            let voice: Voice = (
                part, try paused[ObjectIdentifier(part.placed)] ?? readers.stream(of: part)
            )
            if part.samples.lowerBound < block.lowerBound { voice.sound.forget() }
            try add(voice, to: &mix, over: block, ducking: ducking)
            if part.samples.upperBound > block.upperBound { sounding.append(voice) }
        }
        paused = [:]
    }

    private func add(
        _ voice: Voice, to mix: inout Samples, over block: Range<Int>, ducking: Envelope?
    ) throws {
        let part = voice.part
        var rest = block.clamped(to: part.samples)
        while !rest.isEmpty {
            let round = part.round(containing: rest.lowerBound)
            let run = rest.clamped(to: round)
            var sound = try voice.sound.read(run.moved(by: -round.lowerBound))
            part.shape(&sound, in: readers.layout, from: run.lowerBound)
            ducking?.apply(to: &sound, from: run.lowerBound, decibels: Float(part.placed.clip.duck))
            mix.add(sound, from: run.lowerBound - block.lowerBound)
            rest = run.upperBound..<rest.upperBound
        }
    }
}
