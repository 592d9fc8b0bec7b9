/// The weights that turn RGB into luma and colour differences.
public struct YUVMatrix: Choice {
    /// The kinds that ITU-T H.273 has.
    package enum Form: Hashable, Sendable {
        /// The weights of red and of blue in luma, Kr and Kb.
        case weights(red: Double, blue: Double)
        /// What luma and each of the differences take of red, green and blue.
        case rows([SIMD3<Double>])
        /// BT.2020's other form, whose luma is mixed in linear light.
        case constantLuminance
        /// ITU-R BT.2100, table 7, whose three components are the eye's cones.
        case ictcp
        case unknown
    }

    /// The word for it in a timeline, such as `bt709`.
    public let name: String
    package let form: Form

    package init(_ name: String, _ form: Form) {
        self.name = name
        self.form = form
    }

    /// Standard-definition video and JPEG.
    public static let bt601 = YUVMatrix("bt601", .weights(red: 0.299, blue: 0.114))
    /// High-definition video.
    public static let bt709 = YUVMatrix("bt709", .weights(red: 0.2126, blue: 0.0722))
    /// HDR and wide-gamut video, with non-constant luminance.
    public static let bt2020 = YUVMatrix("bt2020", .weights(red: 0.2627, blue: 0.0593))
    /// The matrices that a timeline can name. A source may be tagged with others.
    public static let allCases = [bt601, bt709, bt2020]

    package static let smpte240 = YUVMatrix("smpte240", .weights(red: 0.212, blue: 0.087))
    package static let ycgco = YUVMatrix(
        "ycgco", .rows([[0.25, 0.5, 0.25], [-0.25, 0.5, -0.25], [0.5, 0, -0.5]]))
    package static let smpte2085 = YUVMatrix(
        "smpte2085", .rows([[0, 1, 0], [0, -0.5, 0.986_566 / 2], [0.5, -0.991_902 / 2, 0]]))
    package static let bt2020Constant = YUVMatrix("bt2020-cl", .constantLuminance)
    package static let ictcp = YUVMatrix("ictcp", .ictcp)

    /// The matrix whose weights are the luminances of some primaries.
    package static func derived(from primaries: Primaries) -> YUVMatrix {
        guard !primaries.chromaticities.isEmpty else { return .bt709 }
        let luminances = ColorMatrix.toXYZ(primaries).rows[1]
        return YUVMatrix("chroma-derived", .weights(red: luminances.x, blue: luminances.z))
    }

    /// Whether undoing `rows` gives red, green and blue.
    var givesRGB: Bool { form != .constantLuminance && form != .ictcp }

    /// The linear part of the way to luma, from 0 to 1, and differences, from -½ to ½.
    var rows: [SIMD3<Double>] {
        switch form {
        case .weights(let red, let blue):
            let luma = SIMD3(red, 1 - red - blue, blue)
            return [
                luma, ([0, 0, 1] - luma) / (2 * (1 - blue)), ([1, 0, 0] - luma) / (2 * (1 - red)),
            ]
        case .rows(let rows):
            return rows
        case .ictcp:
            let whole: [SIMD3<Double>] = [
                [2_048, 2_048, 0], [6_610, -13_613, 7_003], [17_933, -17_390, -543],
            ]
            return whole.map { $0 / 4_096 }
        case .constantLuminance, .unknown:
            return [[1, 0, 0], [0, 1, 0], [0, 0, 1]]
        }
    }
}
