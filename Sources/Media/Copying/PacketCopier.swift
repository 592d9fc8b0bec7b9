import CHalationLibav
import FoundationEssentials
import HalationCore

/// Reads the packets of an H.264 or HEVC source, for an export that takes them as they are.
package final class PacketCopier {
    /// What decides whether a packet can be copied.
    package struct Entry: Sendable {
        /// The source time at which it shows.
        package let time: Time
        /// Whether a copy can begin here.
        package var canBegin = false
        /// Whether it shows before its key frame, and can be left out of a copy that begins there.
        package var isLeading = false
        /// Why it cannot be copied, if it cannot.
        package var fault: String?
        /// Those that a key frame has.
        package var sets: NALSyntax.ParameterSets?
    }

    package let url: URL
    private let video: VideoInfo
    private let origin: Time
    private var stream: MediaStream
    private var syntax: NALSyntax
    /// The header that `syntax` is for, if not the stream's first.
    private var header: [UInt8]?
    /// The fault, if any, of the pictures that each group of parameter sets describes.
    private var faults: [NALSyntax.ParameterSets: String?] = [:]

    /// The containers that say when each packet shows.
    package static let containers: Set = ["mov", "matroska", "mpegts", "flv"]

    package init(_ url: URL, info: SourceInfo, video: VideoInfo) throws {
        (self.url, self.video, origin) = (url, video, info.origin)
        (stream, syntax) = try locating(file: url.displayPath) {
            let stream = try Demuxer(InputFile(url)).select(video.streamIndex)
            return (stream, try NALSyntax(stream))
        }
    }

    /// The packets from the last key frame before `start` to some way past `end`, in their order.
    package func survey(from start: Time, to end: Time, in group: ThreadGroup) throws -> [Entry] {
        // No picture is stored more than this many frames from where it shows.
        let limit = end + 17 / (video.fps ?? 1)
        var (entries, damage) = ([Entry](), Int?.none)
        try read(from: start) { packet, time in
            try group.checkCancellation()
            defer { damage = stream.owner.faultCount }
            guard let time, !packet.isHidden, !packet.isCorrupt,
                damage ?? stream.owner.faultCount == stream.owner.faultCount,
                let units = syntax.units(of: packet)
            else {
                let fault = packet.isHidden ? nil : "it is damaged"
                // A frame that is never shown counts as lying before the clip.
                entries.append(
                    Entry(
                        time: time.flatMap { packet.isHidden ? nil : $0 } ?? start - 1, fault: fault
                    ))
                return true
            }
            let sets = packet.isKey ? syntax.parameterSets(ofKey: units) : nil
            entries.append(
                Entry(
                    time: time, canBegin: packet.isKey && syntax.canBegin(units),
                    isLeading: syntax.isLeading(units),
                    fault: try sets.flatMap { try fault(ofKey: packet, with: $0) }, sets: sets))
            return time < limit
        }
        return entries
    }

    /// Hands over `count` packets from the key frame at `start`, less those that lead it.
    /// `frame` numbers each by its source time.
    package func copy(
        from start: Time, count: Int, frame: (Time) -> Int, to deliver: (Packet) throws -> Void
    ) throws {
        var done = 0
        try read(from: start) { packet, time in
            guard done > 0 || (time == start && packet.isKey) else { return true }
            guard let time, let units = syntax.units(of: packet) else { return false }
            if time < start, syntax.isLeading(units) { return true }
            guard (0..<count).contains(frame(time)) else { return false }
            try deliver(
                syntax.packet(
                    of: syntax.withoutUserData(done == 0 ? syntax.beginning(units) : units),
                    frame: frame(time),
                    isKey: packet.isKey))
            done += 1
            return done < count
        }
        guard done == count else {
            throw HalationError(
                .unsupportedMedia, "it has changed since it was first read", file: url.displayPath)
        }
    }

    /// Visits the packets from a key frame at or before a time, each with its source time, for as
    /// long as `visit` says to go on.
    private func read(from time: Time, _ visit: (Packet, Time?) throws -> Bool) throws {
        var next = try locating(file: url.displayPath) { try firstPacket(before: time + origin) }
        while let packet = next {
            if packet.header != header {
                (syntax, header) = (try NALSyntax(stream, header: packet.header), packet.header)
            }
            guard try visit(packet, packet.presentationTime.map { $0 - origin }) else { return }
            next = try locating(file: url.displayPath) { try stream.owner.read() }
        }
    }

    /// Containers land late, so each landing is checked and tried again from further back.
    private func firstPacket(before time: Time) throws -> Packet? {
        var lead: Time = 0
        while time - lead > origin, stream.owner.seek(to: time - lead) {
            var packet = try stream.owner.read()
            while let skipped = packet, !skipped.isKey, skipped.time ?? time <= time {
                packet = try stream.owner.read()
            }
            if let packet, packet.isKey, packet.time.map({ $0 <= time }) == true { return packet }
            lead = max(lead * 2, 0.5)
        }
        stream = try stream.reopened()
        return try stream.owner.read()
    }

    /// A stream may change at any key frame, and only decoding one tells how.
    private func fault(ofKey packet: Packet, with sets: NALSyntax.ParameterSets) throws -> String? {
        guard packet.codec == stream.parameters.codec_id else { return "its codec changes" }
        if let known = faults[sets] { return known }
        var pending = [packet][...]
        let decoder = try Decoder(stream, threads: 1)
        let picture = try decoder.frame { pending.popFirst() }
        guard !decoder.weavesFields else { return "it is interlaced" }
        guard let picture, !picture.isDamaged else { return "it is damaged" }
        var format = try picture.format(in: stream)
        format.color.peak = video.format.color.peak
        let isAlike = format == video.format && picture.pixelAspect == video.codedAspect
        let fault =
            picture.isInterlaced ? "it is interlaced" : isAlike ? nil : "its format changes"
        faults[sets] = .some(fault)
        return fault
    }
}
