import HalationCore
import HalationPlanning

/// Adds up the sound of one film.
///
///     main clips and voices ─┬────────────────────▶ +
///                            └▶ ducking ─▶ layers ──┘
struct Mixer: BlockSource {
    let channels: Int
    private var main: SoundBus
    private var layers: SoundBus
    private var ducking: Ducking?
    /// The main clips' block that waits for its layers.
    private var waiting: Samples

    init(_ mix: SoundMix, readers: SoundReaders) {
        channels = readers.layout.count
        waiting = Samples(channels: channels)
        main = SoundBus(mix.main, readers: readers)
        layers = SoundBus(mix.layers, readers: readers)
        ducking = mix.layers.contains { $0.placed.clip.duck > 0 } ? Ducking() : nil
    }

    var memory: Int { ducking?.envelope.memory ?? 0 }
    /// A layer goes down before the main clips sound.
    var latency: Int { ducking == nil ? 0 : 1 }

    mutating func restart() {
        main.restart()
        layers.restart()
        (ducking, waiting) = (ducking.map { _ in Ducking() }, Samples(channels: channels))
    }

    mutating func advance(from position: Int) throws -> Samples {
        var mix = Samples(silence: Sound.blockLength, channels: channels)
        try main.add(to: &mix, from: position, ducking: nil)
        if ducking != nil {
            ducking?.listen(to: mix, from: position)
            swap(&mix, &waiting)
        }
        guard !mix.isEmpty else { return mix }
        let start = position - latency * Sound.blockLength
        ducking?.envelope.forget(before: start)
        try layers.add(to: &mix, from: start, ducking: ducking?.envelope)
        return mix
    }
}
