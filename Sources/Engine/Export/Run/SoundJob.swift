import Glibc
import HalationCache
import HalationSound

/// Mixes an export's sound on one thread, and measures and encodes it on another, a few seconds
/// ahead of the picture. Sound that the cache has is only read.
final class SoundJob: Sendable {
    /// Of the mix, before it is encoded. Silence has neither.
    struct Levels: Sendable, Codable {
        /// In LUFS.
        var loudness: Double?
        /// In dBTP.
        var truePeak: Double?
    }

    let packets: BoundedQueue<Packet>
    private let request: ExportRequest
    private let target: AudioTarget
    private let warnings: WarningLog
    private let group: ThreadGroup
    private let measured = Guarded(Levels())

    /// These are known once the last packet has come.
    var levels: Levels { measured.current }

    init(
        _ request: ExportRequest, as target: AudioTarget, with encoder: AudioEncoder,
        store: FileStore?, warnings: WarningLog, group: ThreadGroup
    ) {
        (self.request, self.target, self.warnings, self.group) = (request, target, warnings, group)
        packets = group.makeQueue(capacity: 256)
        group.spawn("sound") { [self] in
            let cache = try store.map { try SoundCache(for: request, in: $0) }
            let levels =
                try cache?.read(to: packets.push) ?? encode(with: encoder, keepingIn: cache)
            measured.withLock { $0 = levels }
            packets.finish()
        }
    }

    private func encode(with encoder: AudioEncoder, keepingIn cache: SoundCache?) throws -> Levels {
        let (blocks, channels) = (startMixing(), target.layout.count)
        let loudness = try LoudnessMeter(channels: channels)
        let peaks = try TruePeakMeter(channels: channels)
        var (peak, writer) = (Float(0), cache?.writer())
        func hand(_ packet: Packet) throws {
            writer?.add(packet)
            try packets.push(packet)
        }
        while let block = try blocks.pop() {
            try loudness.add(block)
            peak = max(peak, try peaks.peak(adding: block))
            try encoder.encode(block).forEach(hand)
        }
        try encoder.finish().forEach(hand)
        peak = max(peak, try peaks.peak(adding: nil))
        let levels = Levels(
            loudness: try loudness.finish(), truePeak: peak > 0 ? 20 * log10(Double(peak)) : nil)
        // Sound that has earned a warning is mixed each time, and so earns it again.
        let isClean = !warnings.all.contains {
            [.damagedMedia, .invalidSettings].contains($0.code)
        }
        if isClean { writer?.commit(levels) }
        return levels
    }

    private func startMixing() -> BoundedQueue<Samples> {
        let blocks: BoundedQueue<Samples> = group.makeQueue(capacity: 256)
        group.spawn("mix") { [self] in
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
        return blocks
    }
}
