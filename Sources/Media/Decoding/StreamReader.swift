import CHalationLibav
import FoundationEssentials
import HalationCore

/// Reads the picture of one file with one decoder, and seeks where that saves time.
final class StreamReader {
    private struct Decoded {
        let picture: CodecFrame
        /// When it shows, by the container's clock.
        let time: Time
    }

    private let url: URL
    private let video: VideoInfo
    private let origin: Time
    private let frameLength: Time
    private let threads: Int
    private let decoder: Decoder
    private let lender: SurfaceLender?
    private let converter = PixelConverter()
    /// Memory for the frames that come from a device, or that hold floats.
    private let pool = FramePool(capacity: 4)
    private var stream: MediaStream
    private var picker: PacketPicker
    private var demand: PacketPicker.Demand?
    /// The frame that was asked for last, and the one after it, which tells when it ends.
    private var current: Decoded?
    private var following: Decoded?
    /// The frame before `current`, which is kept only for the deinterlacer.
    private var preceding: CodecFrame?
    /// There is one from the first interlaced frame on.
    private var deinterlacer: Deinterlacer?
    private var shown: (picture: CodecFrame, field: Int, frame: Frame)?
    /// Whether no frame of the source comes before `current`.
    private var isAtStart = true
    private var hasEnded = false
    private var lastTime: Time?
    private var damageTime: Time?
    /// How far ahead a frame must lie before a seek is likely to find a key frame on the way.
    private var seekDistance: Time = 4
    private var work = DecodingWork()
    /// Called between frames on the way to the one that is wanted. It throws to give that one up.
    var interruption: (() throws -> Void)?

    init(
        _ url: URL, origin: Time, video: VideoInfo, threads: Int,
        device: (any VideoDevice)? = nil, lender: SurfaceLender? = nil,
        skipsLoopFilter: Bool = false
    ) throws {
        self.lender = lender
        self.url = url
        self.video = video
        self.threads = threads
        self.origin = origin
        frameLength = 1 / (video.fps ?? 1)
        (stream, decoder) = try locating(file: url.displayPath) {
            let stream = try Demuxer(InputFile(url)).select(video.streamIndex)
            stream.owner.hasTimestamps = video.hasTimestamps
            return (
                stream,
                try Decoder(
                    stream, threads: video.fps == nil ? 1 : threads, device: device,
                    skipsLoopFilter: skipsLoopFilter)
            )
        }
        picker = PacketPicker(stream)
    }

    /// A warning about the first damage since this was last asked, if there was any.
    func takeWarning() -> HalationError? {
        defer { damageTime = nil }
        return damageTime.map { .damage(to: "picture", at: $0 - origin, in: url) }
    }

    /// What it has done since this was last asked.
    func takeWork() -> DecodingWork {
        work.bytes += stream.owner.input.takeByteCount()
        return exchange(&work, with: DecodingWork())
    }

    /// Goes to the last key frame before `cutoff`, and returns its time, or nil at the start.
    func seekKeyFrame(before cutoff: Time) throws -> Time? {
        try locating(file: url.displayPath) {
            demand = nil
            try seek(to: cutoff + origin)
            return current.map { $0.time - origin }
        }
    }

    /// When the frame starts that follows the one last given, if any does.
    var nextTime: Time? {
        ((shown?.field == 0 ? laterFieldTime : nil) ?? following?.time).map { $0 - origin }
    }

    /// From when the later field of an interlaced frame shows. A film at the frames' own rate
    /// asks for the very middle of each, and so this lies a little after that.
    private var laterFieldTime: Time? {
        guard let current, current.picture.isInterlaced, deinterlacer != nil else { return nil }
        // Some streams state the rate of their fields.
        let length = min(following.map { $0.time - current.time } ?? frameLength, frameLength * 2)
        return current.time + length * Rational(9, 16)
    }

    /// The last frame that starts before `cutoff`, or else the first of all.
    func frame(before cutoff: Time, step: Time) throws -> Frame {
        try locating(file: url.displayPath) {
            let cutoff = cutoff + origin
            demand = deinterlacer == nil ? PacketPicker.Demand(cutoff: cutoff, step: step) : nil
            if mustSeek(to: cutoff) { try seek(to: cutoff) }
            try advance(to: cutoff)
            if let time = current?.time,
                picker.skipped.contains(where: { $0 > time && $0 < cutoff })
            {
                // The frame was left out, since it was not expected or its successor is damaged.
                demand = nil
                try seek(to: cutoff)
                try advance(to: cutoff)
            }
            try findNeighbours(at: cutoff)
            guard let current else {
                throw HalationError(.unsupportedMedia, "none of its frames can be decoded")
            }
            picker.skipped.removeAll { $0 <= current.time }
            let isLater = laterFieldTime.map { $0 < cutoff } ?? false
            return try frame(of: current.picture, field: isLater ? 1 : 0)
        }
    }

    /// An interlaced frame needs the frame on each side, even where that lies outside the clip.
    private func findNeighbours(at cutoff: Time) throws {
        guard let current, current.picture.isInterlaced, video.fps != nil else { return }
        // Until now frames may have been left out, and none was kept.
        let isFirst = deinterlacer == nil
        guard isFirst || (preceding == nil && !isAtStart) else { return }
        if isFirst { (deinterlacer, demand) = (Deinterlacer(threads: threads), nil) }
        try seek(to: current.time)
        try advance(to: cutoff)
    }

    private func advance(to cutoff: Time) throws {
        if current == nil {
            current = try decode()
            isAtStart = isAtStart && picker.skipped.isEmpty
        }
        while video.fps != nil, let next = try following ?? decode() {
            following = next
            guard next.time < cutoff else { return }
            preceding = deinterlacer == nil ? nil : current?.picture
            (current, following, isAtStart) = (next, nil, false)
            try interruption?()
        }
    }

    private var faultCount: Int { decoder.failureCount + stream.owner.faultCount }

    private func decode() throws -> Decoded? {
        guard !hasEnded else { return nil }
        let faults = faultCount
        let picture = try decoder.frame { try picker.next(for: decoder, demand: demand) }
        let stated = stream.owner.hasTimestamps ? picture.flatMap(decoder.time) : nil
        let time = stated ?? lastTime.map { $0 + frameLength } ?? origin
        // Packets before the first frame fail as a matter of course, where they need earlier ones.
        if picture?.isDamaged == true || (faultCount > faults && lastTime != nil) {
            damageTime = damageTime ?? time
        }
        if let order = video.fieldOrder, picture?.isInterlaced == false {
            picture?.interlace(order)
        }
        hasEnded = picture == nil
        work.frames += hasEnded ? 0 : 1
        lastTime = time
        return picture.map { Decoded(picture: $0, time: time) }
    }

    private func mustSeek(to cutoff: Time) -> Bool {
        if let current, current.time >= cutoff { return !isAtStart }
        guard stream.owner.canSeek, !hasEnded, video.fps != nil else { return false }
        // A seek empties the decoder's threads, which is worth a few frames.
        let reach = max(picker.position ?? origin, current?.time ?? origin) + frameLength * 8
        // libav's index of an MPEG stream calls every packet that it has seen a key frame.
        if !stream.owner.isMPEG, let key = stream.keyTime(before: cutoff), key > reach {
            return true
        }
        // An index that is made while reading says nothing of what lies ahead.
        return stream.owner.container != "mov"
            && cutoff > reach + (stream.isIntraOnly ? 0 : seekDistance)
    }

    /// Containers land late, or on a frame that needs earlier ones. So each landing is checked,
    /// and tried again from further back.
    private func seek(to cutoff: Time) throws {
        var lead: Time = 0
        defer { seekDistance = max(seekDistance, cutoff - (current?.time ?? origin)) }
        while stream.owner.canSeek, cutoff - lead > origin + frameLength {
            if try land(near: cutoff - lead - 0.000_001, before: cutoff) { return }
            lead = max(lead * 2, 0.5)
        }
        work.seeks += 1
        work.bytes += stream.owner.input.takeByteCount()
        stream = try stream.reopened()
        restart(with: nil)
    }

    private func land(near time: Time, before cutoff: Time) throws -> Bool {
        work.seeks += 1
        guard stream.owner.seek(to: time) else { return false }
        var packet = try stream.owner.read()
        while let skipped = packet, !skipped.isKey,
            skipped.decodingTime.map({ $0 < cutoff }) ?? true
        {
            packet = try stream.owner.read()
        }
        guard let packet, packet.isKey, let keyTime = packet.time, keyTime < cutoff else {
            return false
        }
        restart(with: packet)
        isAtStart = false
        // In an open GOP, the frames that show before the key frame need the group before.
        repeat { current = try decode() } while current.map({ $0.time < keyTime }) == true
        damageTime =
            current?.picture.isDamaged == true
            ? damageTime : damageTime.flatMap { $0 < keyTime ? nil : $0 }
        return current.map { $0.time < cutoff && ($0.picture.isIntra || stream.isIntraOnly) }
            ?? false
    }

    private func restart(with packet: Packet?) {
        decoder.reset()
        picker = PacketPicker(stream, first: packet)
        (preceding, current, following, lastTime) = (nil, nil, nil, nil)
        (isAtStart, hasEnded) = (true, false)
    }

    /// The same picture gives the same frame, so that it is rendered and uploaded only once.
    private func frame(of decoded: CodecFrame, field: Int) throws -> Frame {
        if let shown, shown.picture === decoded, shown.field == field { return shown.frame }
        let picture =
            try deinterlacer?.progressive(
                field: field, of: decoded, between: preceding, and: following?.picture)
            ?? decoded
        var format = try picture.format(in: stream)
        format.color.peak = video.format.color.peak
        var frame =
            if picture.pixels.isOnDevice {
                try frame(ofSurface: picture, as: format)
            } else if picture.pixels.isFloat {
                try picture.compand(into: pool.makeFrame(format))
            } else if picture.pixels.isLaidOut(as: format.pixels) {
                try picture.shared(as: format)
            } else {
                try converter.convert(picture, to: format.pixels.libav).shared(as: format)
            }
        if let crop = video.crop, crop.uncropped == format.size {
            frame = frame.cropped(to: video.format.size, at: crop.origin)
        }
        if decoded.pixelAspect != video.codedAspect { frame.pixelAspect = decoded.pixelAspect }
        shown = (decoded, field, frame)
        return frame
    }

    private func frame(ofSurface surface: CodecFrame, as format: FrameFormat) throws -> Frame {
        if let lent = try lender?.frame(of: surface, as: format) { return lent }
        work.downloads += 1
        return try surface.download(into: pool.makeFrame(format))
    }
}

extension HalationError {
    static func damage(to part: String, at time: Time, in url: URL) -> HalationError {
        HalationError(
            .damagedMedia,
            "its \(part) is damaged at \(max(time, 0).inWords), and plays as far as it can",
            file: url.displayPath)
    }
}
