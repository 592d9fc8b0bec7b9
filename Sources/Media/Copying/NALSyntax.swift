import CHalationLibav
import Glibc
import HalationCore

/// Takes the packets of an H.264 or HEVC stream apart into their units, and writes them as other
/// streams' packets can be mixed with: in Annex B form, with parameter sets at each key frame.
package struct NALSyntax {
    typealias Unit = ArraySlice<UInt8>

    /// What describes the pictures from a key frame on.
    package struct ParameterSets: Hashable, Sendable {
        let units: [Unit]
    }

    let isHEVC: Bool
    /// How many bytes state each unit's length. Nil where start codes part them instead.
    private var lengthSize: Int?
    private(set) var headerSets: [Unit] = []

    static let startCode: Unit = [0, 0, 0, 1]

    /// For what an encoder with this header writes. Nil for other codecs.
    package init?(_ codec: VideoCodec?, header: StreamHeader) {
        guard codec == .h264 || codec == .hevc else { return nil }
        isHEVC = codec == .hevc
        headerSets = parameterSets(in: Self.split(header.bytes))
    }

    /// For a source's packets, under its first header or under another that it has changed to.
    init(_ stream: MediaStream, header: [UInt8]? = nil) throws {
        isHEVC = stream.parameters.codec_id == AV_CODEC_ID_HEVC
        let record = header ?? stream.parameters.header
        // ISO/IEC 14496-15 has the size of lengths at these places in its two records.
        let place = isHEVC ? 21 : 4
        let isRecord = record.count > place && (record[0] != 0 || record[1] != 0 || record[2] > 1)
        let filter = isRecord ? "\(stream.codecName)_mp4toannexb" : "null"
        lengthSize = isRecord ? Int(record[place] & 3) + 1 : nil
        headerSets = parameterSets(
            in: Self.split(try PacketFilter.header(record, of: stream, after: filter)))
    }

    /// A packet's units, or nil if their lengths do not add up.
    func units(of packet: Packet) -> [Unit]? {
        guard let lengthSize else { return Self.split(packet.bytes) }
        var (units, rest) = ([Unit](), packet.bytes[...])
        while rest.count > lengthSize {
            let length = rest.prefix(lengthSize).bigEndian
            rest = rest.dropFirst(lengthSize)
            guard length <= rest.count else { return nil }
            if length > 0 { units.append(rest.prefix(length)) }
            rest = rest.dropFirst(length)
        }
        return units
    }

    static func split(_ bytes: [UInt8]) -> [Unit] {
        var starts: [Int] = []
        bytes.withUnsafeBytes { all in
            var next = 2
            while let base = all.baseAddress, next < all.count,
                let one = memchr(base + next, 1, all.count - next)
            {
                next = UnsafeRawPointer(one) - base + 1
                if all[next - 2] == 0, all[next - 3] == 0 { starts.append(next) }
            }
        }
        return zip(starts, starts.dropFirst().map { $0 - 3 } + [bytes.count]).compactMap {
            // A unit never ends in a zero, so those belong to the next start code.
            start, end in
            bytes[start..<max(start, end)].lastIndex { $0 != 0 }.map { bytes[start...$0] }
        }
    }

    /// The numbers are those of table 7-1 in both standards.
    func type(of unit: Unit) -> UInt8 {
        isHEVC ? unit[unit.startIndex] >> 1 & 0x3F : unit[unit.startIndex] & 0x1F
    }

    func parameterSets(in units: [Unit]) -> [Unit] {
        units.filter { (isHEVC ? 32...34 : 7...8).contains(type(of: $0)) }
    }

    /// A key frame's own parameter sets and those of the header's that it lacks, by their types.
    func parameterSets(ofKey units: [Unit]) -> ParameterSets {
        let own = parameterSets(in: units)
        let lacking = headerSets.filter { !own.map(type).contains(type(of: $0)) }
        return ParameterSets(units: (lacking + own).sorted { type(of: $0) < type(of: $1) })
    }

    /// Whether a stream can begin at this picture, whatever came before. The key frames of an open
    /// group in H.264 cannot: their numbering goes on from earlier pictures.
    func canBegin(_ units: [Unit]) -> Bool {
        units.contains { (isHEVC ? 16...21 : 5...5).contains(type(of: $0)) }
    }

    /// Whether an encoder's packet is an IDR picture, which makes a decoder forget all others.
    package func isIDR(_ packet: Packet) -> Bool {
        units(of: packet)?.contains { (isHEVC ? 19...20 : 5...5).contains(type(of: $0)) } == true
    }

    /// Whether it shows before its key frame, and so is not needed by any picture after that.
    func isLeading(_ units: [Unit]) -> Bool {
        isHEVC && units.contains { (6...9).contains(type(of: $0)) }
    }

    /// The picture as the first of a stream whose leading pictures are left out. In HEVC a clean
    /// random access picture becomes a broken link, which starts the count of pictures anew.
    func beginning(_ units: [Unit]) -> [Unit] {
        units.map { unit in
            guard isHEVC, (16...21).contains(type(of: unit)), unit.count > 2 else { return unit }
            var unit = unit
            let start = unit.startIndex
            if type(of: unit) == 21 { unit[start] = unit[start] & 0x81 | 18 << 1 }
            // This flag would have a decoder drop the earlier frames that it has yet to show.
            unit[start + 2] &= ~0x40
            return unit
        }
    }

    /// The packet of these units. A key frame gets those of the header's sets that it lacks.
    func packet(of units: [Unit], frame: Int, isKey: Bool) throws -> Packet {
        var units = units
        if isKey {
            // The sets go after any delimiter.
            let sets = parameterSets(ofKey: units).units
            units.removeAll(where: sets.contains)
            let isDelimited = units.first.map(type) == (isHEVC ? 35 : 9)
            units.insert(contentsOf: sets, at: isDelimited ? 1 : 0)
        }
        let packet = try Packet(joining: units.flatMap { [Self.startCode, $0] })
        packet.frame = frame
        packet.handle.pointee.flags = isKey ? AV_PKT_FLAG_KEY : 0
        return packet
    }

    /// An encoder's packet, with parameter sets of its own if it is a key frame.
    package func selfContained(_ packet: Packet) throws -> Packet {
        guard packet.isKey, let units = units(of: packet) else { return packet }
        return try self.packet(of: units, frame: packet.frame, isKey: true)
    }
}
