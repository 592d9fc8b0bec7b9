import HalationCore

/// Keeps two IDR pictures in a row from having one `idr_pic_id`, as section 7.4.3 of H.264 asks.
/// Pieces that were encoded apart all start with the same.
package struct IDRNumbering {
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
