import HalationCore

/// Repeats one of x264's pictures with slices in which every macroblock is skipped. x264 would
/// write the same, after searching the whole picture for changes. Sections are those of H.264.
package struct HeldPicture {
    private let syntax: NALSyntax
    private let sequence: SliceLayout
    private let setNumber: Int
    private let isArithmetic: Bool
    private let isWeighted: Bool
    private let quantizer: Int
    private let controlsDeblocking: Bool

    /// rangeTabLPS of table 9-44, from state 42 to the last.
    private static let unlikelyRanges = [
        [16, 20, 23, 27], [15, 19, 22, 25], [14, 18, 21, 24], [14, 17, 20, 23], [13, 16, 19, 22],
        [12, 15, 18, 21], [12, 14, 17, 20], [11, 14, 16, 19], [11, 13, 15, 18], [10, 12, 15, 17],
        [10, 12, 14, 16], [9, 11, 13, 15], [9, 11, 12, 14], [8, 10, 12, 14], [8, 9, 11, 13],
        [7, 9, 11, 12], [7, 9, 10, 12], [7, 8, 10, 11], [6, 8, 9, 11], [6, 7, 9, 10], [6, 7, 8, 9],
    ]

    /// For the pictures from a key frame on. Nil if it has no parameter sets.
    package init?(from key: Packet, syntax: NALSyntax) {
        let sets = syntax.parameterSets(ofKey: syntax.units(of: key) ?? []).units
        guard sets.count == 2 else { return nil }
        (self.syntax, sequence) = (syntax, SliceLayout(sets[0]))
        // Section 7.3.2.2, with no slice groups.
        var bits = Bits(sets[1].unescaped[...], from: 8)
        setNumber = bits.code()
        bits.skipCodes(1)
        isArithmetic = bits.flag()
        bits.position += 1
        bits.skipCodes(3)
        isWeighted = bits.flag()
        bits.position += 2
        quantizer = 26 + bits.signedCode()
        bits.skipCodes(2)
        controlsDeblocking = bits.flag()
    }

    /// The packets that go on showing a picture, which must be last in decoding and display order.
    package func repeating(_ packet: Packet, count: Int) throws -> [Packet] {
        let slice = syntax.units(of: packet)?.first { syntax.type(of: $0) <= 5 } ?? []
        var bits = Bits(slice.prefix(32).unescaped[...], from: 8)
        bits.skipCodes(3)
        let number = bits.number(of: sequence.fixedBits)
        if syntax.isIDR(packet) { bits.skipCodes(1) }
        let order = bits.number(of: sequence.orderBits)
        let data = arithmeticData
        return try (1...count).map { step in
            var bits = header(number: number + step, order: order + 2 * step)
            if isArithmetic {
                bits.pad(with: true)
            } else {
                bits.append(codes: sequence.macroblockCount)
                bits.append(1, count: 1)
                bits.pad(with: false)
            }
            let unit = (bits.bytes + (isArithmetic ? data : [])).escaped
            return try syntax.packet(of: [unit], frame: packet.frame + step, isKey: false)
        }
    }

    /// That of a P slice with one reference, which is itself a reference, by section 7.3.3.
    private func header(number: Int, order: Int) -> Bits {
        var bits = Bits([0x41])
        bits.append(codes: 0, 5, setNumber)
        bits.append(number, count: sequence.fixedBits)
        bits.append(order, count: sequence.orderBits)
        // The count of references is overridden with one, and their list is not changed.
        bits.append(0b110, count: 3)
        // The weights' denominators are 1, and no weight is given.
        if isWeighted {
            bits.append(sequence.hasChroma ? 0b1100 : 0b10, count: sequence.hasChroma ? 4 : 2)
        }
        // Old references slide out.
        bits.append(0, count: 1)
        if isArithmetic { bits.append(codes: 0) }
        // At the highest quantiser, the flag of a skip starts in state 42 by table 9-13.
        bits.append(codes: max(2 * (51 - quantizer) - 1, 0))
        if controlsDeblocking { bits.append(codes: 1) }
        return bits
    }

    /// The slice's data by section 9.3.4. Likely values only narrow the range, so all is zeros
    /// until the end of the slice, which lies at the top of what is left.
    private var arithmeticData: [UInt8] {
        var (range, zeros) = (510, 0)
        func narrow(by amount: Int) {
            range -= amount
            if range < 256 { (range, zeros) = (2 * range, zeros + 1) }
        }
        for index in 0..<sequence.macroblockCount {
            if index > 0 { narrow(by: 2) }
            narrow(by: Self.unlikelyRanges[min(index, 20)][range / 64 % 4])
        }
        var bits = Bits([])
        bits.append(0, count: zeros)
        bits.append((range - 2) | 1, count: 9)
        bits.pad(with: false)
        return bits.bytes
    }
}
