import HalationCore

/// Keeps two IDR pictures in a row from having one `idr_pic_id`, as section 7.4.3 of H.264 asks.
/// Pieces that were encoded apart all start with the same.
package struct RefreshNumbering {
    private let syntax: NALSyntax
    /// The picture before, if that was a key frame. It is read only if another follows.
    private var previous: [UInt8]?

    /// Nil for other codecs.
    package init?(_ codec: VideoCodec?, header: StreamHeader) {
        guard codec == .h264, let syntax = NALSyntax(codec, header: header) else { return nil }
        self.syntax = syntax
    }

    /// The next packet of the stream, with another number if it needs one.
    package mutating func next(_ packet: Packet) throws -> Packet {
        let before = previous.take()
        guard packet.isKey else { return packet }
        previous = packet.bytes
        guard let before, let units = syntax.units(of: packet), let own = number(of: units),
            own == number(of: NALSyntax.split(before))
        else { return packet }
        let changed = units.map { unit -> NALSyntax.Unit in
            guard let (bytes, place) = numberPlace(in: unit, among: units) else { return unit }
            var bits = Bits(bytes.prefix(place.upperBound / 8 + 1))
            // The rest must stay on its bytes, so the code keeps its length or grows by eight bits.
            if place.count == 1 {
                bits.values.replaceSubrange(place, with: "000010000".map { $0 == "1" })
            } else {
                bits.values[place.upperBound - 1].toggle()
            }
            return (bits.bytes + bytes.dropFirst(place.upperBound / 8 + 1)).escaped
        }
        let result = try syntax.packet(of: changed, frame: packet.frame, isKey: true)
        previous = result.bytes
        return result
    }

    private func number(of units: [NALSyntax.Unit]) -> [Bool]? {
        units.lazy.compactMap { numberPlace(in: $0.prefix(32), among: units) }.first.map {
            Array(Bits($0.bytes[...]).values[$0.place])
        }
    }

    /// The bytes of an IDR picture's slice, and which of their bits are its number.
    private func numberPlace(
        in slice: NALSyntax.Unit, among units: [NALSyntax.Unit]
    ) -> (bytes: [UInt8], place: Range<Int>)? {
        guard syntax.type(of: slice) == 5,
            let sequence = (units + syntax.headerSets).first(where: { syntax.type(of: $0) == 7 })
        else { return nil }
        let (layout, bytes) = (SliceLayout(sequence), slice.unescaped)
        var bits = Bits(bytes.prefix(32), from: 8)
        bits.skipCodes(3)
        bits.position += layout.fixedBits
        if layout.mayHaveFields, bits.flag() { bits.position += 1 }
        let start = bits.position
        bits.skipCodes(1)
        return bits.position < bits.values.count ? (bytes, start..<bits.position) : nil
    }
}

/// What a sequence parameter set says of the start of each slice, by section 7.3.2.1.1.
private struct SliceLayout {
    /// Those of `colour_plane_id` and `frame_num`.
    private(set) var fixedBits = 0
    private(set) var mayHaveFields = false

    init(_ sequence: NALSyntax.Unit) {
        var bits = Bits(sequence.unescaped[...], from: 32)
        bits.skipCodes(1)
        // Only the profiles beyond Baseline, Main and Extended describe their samples.
        if ![66, 77, 88].contains(sequence.dropFirst().first) {
            let hasFullChroma = bits.code() == 3
            if hasFullChroma, bits.flag() { fixedBits = 2 }
            bits.skipCodes(2)
            bits.position += 1
            if bits.flag() { Self.skipScalingLists(hasFullChroma ? 12 : 8, in: &bits) }
        }
        fixedBits += bits.code() + 4
        let orderType = bits.code()
        if orderType == 0 { bits.skipCodes(1) }
        if orderType == 1 {
            bits.position += 1
            bits.skipCodes(2)
            bits.skipCodes(min(bits.code(), 255))
        }
        bits.skipCodes(1)
        bits.position += 1
        bits.skipCodes(2)
        mayHaveFields = !bits.flag()
    }

    private static func skipScalingLists(_ count: Int, in bits: inout Bits) {
        for list in 0..<count where bits.flag() {
            var scale = 8
            for _ in 0..<(list < 6 ? 16 : 64) where scale != 0 {
                let code = bits.code()
                scale = (scale + (code % 2 == 1 ? (code + 1) / 2 : -code / 2)) & 0xFF
            }
        }
    }
}

/// A few bytes, bit by bit. Past their end there are ones.
private struct Bits {
    var values: [Bool]
    var position: Int

    init(_ bytes: ArraySlice<UInt8>, from position: Int = 0) {
        values = bytes.flatMap { byte in (0..<8).map { byte << $0 >= 0x80 } }
        self.position = position
    }

    var bytes: [UInt8] {
        stride(from: 0, to: values.count, by: 8).map { start in
            values[start..<start + 8].reduce(0) { $0 << 1 | ($1 ? 1 : 0) }
        }
    }

    mutating func flag() -> Bool {
        position += 1
        return position > values.count || values[position - 1]
    }

    /// An unsigned Exp-Golomb code.
    mutating func code() -> Int {
        var length = 0
        while length < 32, !flag() { length += 1 }
        return (0..<length).reduce(1) { value, _ in value << 1 | (flag() ? 1 : 0) } - 1
    }

    mutating func skipCodes(_ count: Int) {
        for _ in 0..<count { _ = code() }
    }
}
