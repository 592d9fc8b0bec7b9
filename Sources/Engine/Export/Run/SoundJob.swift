import Glibc
import HalationSound

/// Mixes an export's sound on one thread, and measures and encodes it on another, a few seconds
/// ahead of the picture.
final class SoundJob: Sendable {
    /// Of the mix, before it is encoded. Silence has neither.
    struct Levels: Sendable {
        /// In LUFS.
        var loudness: Double?
        /// In dBTP.
        var truePeak: Double?
    }

    let packets: BoundedQueue<Packet>
    private let measured = Guarded(Levels())

    /// These are known once the last packet has come.
    var levels: Levels { measured.current }

    init(
        _ request: ExportRequest, as target: AudioTarget, with encoder: AudioEncoder,
        warnings: WarningLog,
        group: ThreadGroup
    ) {
        packets = group.makeQueue(capacity: 256)
        let blocks: BoundedQueue<Samples> = group.makeQueue(capacity: 256)
        group.spawn("mix") {
            let film = request.composition
            let level = try request.loudness?.level(
                for: film.sound, as: target, warnings: warnings, group: group)
            try FilmSound(
                film.sound, in: target.layout, level: level ?? .unchanged, warnings: warnings,
                group: group
            )
            .play(film.samples(of: request.frames), to: blocks.push)
            blocks.finish()
        }
        group.spawn("sound") { [packets, measured] in
            let channels = target.layout.count
            let (loudness, peaks) = (
                try LoudnessMeter(channels: channels), try TruePeakMeter(channels: channels)
            )
            var peak: Float = 0
            while let block = try blocks.pop() {
                try loudness.add(block)
                peak = max(peak, try peaks.peak(adding: block))
                try encoder.encode(block).forEach(packets.push)
            }
            try encoder.finish().forEach(packets.push)
            peak = max(peak, try peaks.peak(adding: nil))
            let levels = Levels(
                loudness: try loudness.finish(), truePeak: peak > 0 ? 20 * log10(Double(peak)) : nil
            )
            measured.withLock { $0 = levels }
            packets.finish()
        }
    }
}
