/// The colours of pure red, green and blue. Those of BT.601 count as BT.709's.
public struct Primaries: Choice {
    /// The word for it in a timeline, such as `p3`.
    public let name: String
    /// The CIE 1931 x and y of red, green and blue, or none if Halation knows only the name.
    package let chromaticities: [SIMD2<Double>]
    package let white: SIMD2<Double>

    package init(_ name: String, _ chromaticities: [SIMD2<Double>], white: SIMD2<Double> = d65) {
        self.name = name
        self.chromaticities = chromaticities
        self.white = white
    }

    /// HD video and sRGB.
    public static let bt709 = Primaries(
        "bt709", [[0.640, 0.330], [0.300, 0.600], [0.150, 0.060]])
    /// HDR video.
    public static let bt2020 = Primaries(
        "bt2020", [[0.708, 0.292], [0.170, 0.797], [0.131, 0.046]])
    /// Display P3, as phones record.
    public static let p3 = Primaries("p3", [[0.680, 0.320], [0.265, 0.690], [0.150, 0.060]])
    /// The primaries that a timeline can name. A source may be tagged with others.
    public static let allCases = [bt709, bt2020, p3]

    /// The others of ITU-T H.273, table 2.
    package static let ntsc1953 = Primaries(
        "bt470m", [[0.67, 0.33], [0.21, 0.71], [0.14, 0.08]], white: illuminantC)
    package static let film = Primaries(
        "film", [[0.681, 0.319], [0.243, 0.692], [0.145, 0.049]], white: illuminantC)
    package static let xyz = Primaries("xyz", [[1, 0], [0, 1], [0, 0]], white: [1, 1] / 3)
    package static let cinemaP3 = Primaries("dci-p3", p3.chromaticities, white: [0.314, 0.351])
    package static let ebu3213 = Primaries(
        "ebu3213", [[0.630, 0.340], [0.295, 0.605], [0.155, 0.077]])

    package static let d65 = SIMD2(0.3127, 0.3290)
    private static let illuminantC = SIMD2(0.310, 0.316)
}
