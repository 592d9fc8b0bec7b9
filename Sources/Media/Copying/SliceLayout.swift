/// What a sequence parameter set says of the start of each slice, by section 7.3.2.1.1 of H.264.
struct SliceLayout {
    /// The bits of `colour_plane_id` and `frame_num`.
    private(set) var fixedBits = 0
    /// The bits of `pic_order_cnt_lsb`.
    private(set) var orderBits = 0
    private(set) var mayHaveFields = false
    private(set) var hasChroma = true
    private(set) var macroblockCount = 0

    init(_ sequence: NALSyntax.Unit) {
        var bits = Bits(sequence.unescaped[...], from: 32)
        bits.skipCodes(1)
        // Only the profiles beyond Baseline, Main and Extended describe their samples.
        if ![66, 77, 88].contains(sequence.dropFirst().first) {
            let chroma = bits.code()
            let hasFullChroma = chroma == 3
            hasChroma = chroma != 0
            if hasFullChroma, bits.flag() { fixedBits = 2 }
            bits.skipCodes(2)
            bits.position += 1
            if bits.flag() { Self.skipScalingLists(hasFullChroma ? 12 : 8, in: &bits) }
        }
        fixedBits += bits.code() + 4
        let orderType = bits.code()
        if orderType == 0 { orderBits = bits.code() + 4 }
        if orderType == 1 {
            bits.position += 1
            bits.skipCodes(2)
            bits.skipCodes(min(bits.code(), 255))
        }
        bits.skipCodes(1)
        bits.position += 1
        macroblockCount = (bits.code() + 1) &* (bits.code() + 1)
        mayHaveFields = !bits.flag()
    }

    private static func skipScalingLists(_ count: Int, in bits: inout Bits) {
        for list in 0..<count where bits.flag() {
            var scale = 8
            for _ in 0..<(list < 6 ? 16 : 64) where scale != 0 {
                scale = (scale + bits.signedCode()) & 0xFF
            }
        }
    }
}
