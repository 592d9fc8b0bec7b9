import CHalationLibav
import HalationCore

/// Hands a video's packets to its decoder, less those whose frames nothing will show and on which
/// no other frame depends.
struct PacketPicker {
    /// The cutoffs that are expected: one, and then every `step` after it if that is above zero.
    struct Demand {
        var cutoff: Time
        var step: Time

        /// Whether a frame that starts at `start` and gives way at `end` is shown.
        func shows(from start: Time, to end: Time) -> Bool {
            guard start >= cutoff else { return end >= cutoff }
            guard step > 0 else { return true }
            return ((start - cutoff) / step).roundedDown != ((end - cutoff) / step).roundedDown
        }
    }

    private let demuxer: Demuxer
    private let isIntraOnly: Bool
    private let canSkip: Bool
    private var upcoming: Packet?
    /// When the latest few packets show, `upcoming` included.
    private var recent: [Time] = []
    /// When the frames show that may have been left out.
    var skipped: [Time] = []
    /// When the last packet that was handed over is decoded.
    private(set) var position: Time?

    /// Starts with `first`, if that has been read from the demuxer already.
    init(_ stream: MediaStream, first: Packet? = nil) {
        demuxer = stream.owner
        isIntraOnly = stream.isIntraOnly
        // HEVC is not among them: a frame that it marks as unreferenced may serve a higher layer.
        let marksUnreferenced = [AV_CODEC_ID_H264, AV_CODEC_ID_MPEG2VIDEO]
        canSkip =
            demuxer.hasTimestamps && !demuxer.isSpliced
            && (isIntraOnly || marksUnreferenced.contains(stream.parameters.codec_id))
        upcoming = first
    }

    mutating func next(for decoder: Decoder, demand: Demand?) throws -> Packet? {
        while let packet = try upcoming ?? demuxer.read() {
            upcoming = canSkip && demand != nil ? try demuxer.read() : nil
            if let upcoming, !upcoming.isHidden, !upcoming.isCorrupt,
                let time = upcoming.presentationTime
            {
                recent = recent.suffix(16) + [time]
            }
            // Matroska has only the times at which frames show.
            position = packet.decodingTime ?? packet.presentationTime ?? position
            decoder.skipsUnreferenced = false
            guard let demand, let start = packet.presentationTime,
                let end = recent.filter({ $0 > start }).min(), !demand.shows(from: start, to: end)
            else { return packet }
            skipped.append(start)
            if isIntraOnly { continue }
            decoder.skipsUnreferenced = true
            return packet
        }
        return nil
    }
}
