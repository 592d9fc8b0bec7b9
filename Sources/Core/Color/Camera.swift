import Glibc

/// A camera's log curve with its gamut, each as its maker has published it.
public struct Camera: Choice {
    /// From `cut` up, a signal `y` means the scene's light `2^(gain·y + offset) - floor`. Below
    /// that it is `((y - black) / slope)^power + lift`.
    package struct Curve: Hashable, Sendable {
        package var cut: Double
        package var gain: Double
        package var offset: Double
        package var floor: Double
        package var black: Double
        package var slope: Double
        package var power = 1.0
        package var lift = 0.0

        /// The form that most papers have: `y = c·log10(a·x + b) + d`, and below the cut `e·x + f`.
        fileprivate init(
            cut: Double, a: Double, b: Double, c: Double, d: Double, e: Double, f: Double
        ) {
            (self.cut, gain, floor) = (cut, log2(10) / c, b / a)
            (offset, black, slope) = (-d * gain - log2(a), f, e)
        }

        fileprivate func bent(power: Double, lift: Double) -> Curve {
            var curve = self
            (curve.power, curve.lift) = (power, lift)
            return curve
        }

        /// The light of the highest signal, where a white card is about 1.
        package var brightest: Double { exp2(gain + offset) - floor }
    }

    /// The word for it in a timeline, such as `slog3`.
    public let name: String
    package let primaries: Primaries
    /// Whether its paper counts 10-bit codes from 0 to 1023, also in a file of limited range.
    package let countsCodes: Bool
    package let curve: Curve

    private init(_ name: String, _ primaries: Primaries, countsCodes: Bool = true, _ curve: Curve) {
        (self.name, self.primaries, self.countsCodes, self.curve) = (
            name, primaries, countsCodes, curve
        )
    }

    private static let sony = Curve(
        cut: 171.210_294_692_9 / 1_023, a: 1 / 0.19, b: 0.01 / 0.19, c: 261.5 / 1_023,
        d: 420.0 / 1_023,
        e: 76.210_294_692_9 / 0.011_25 / 1_023, f: 95.0 / 1_023)

    /// Sony's S-Log3 in S-Gamut3.Cine.
    public static let slog3 = Camera(
        "slog3", Primaries("s-gamut3.cine", [[0.766, 0.275], [0.225, 0.8], [0.089, -0.087]]), sony)
    /// Sony's S-Log3 in S-Gamut3.
    public static let slog3Wide = Camera(
        "slog3-sgamut3", Primaries("s-gamut3", [[0.73, 0.28], [0.14, 0.855], [0.1, -0.05]]), sony)
    /// Panasonic's V-Log in V-Gamut.
    public static let vlog = Camera(
        "vlog", Primaries("v-gamut", [[0.73, 0.28], [0.165, 0.84], [0.1, -0.03]]),
        Curve(cut: 0.181, a: 1, b: 0.008_73, c: 0.241_514, d: 0.598_206, e: 5.6, f: 0.125))
    /// Canon Log 3 in Cinema Gamut. Its paper's light is that of a card of 90%.
    public static let clog3 = Camera(
        "clog3", Primaries("cinema-gamut", [[0.74, 0.27], [0.17, 1.14], [0.08, -0.1]]),
        Curve(
            cut: 0.152_778_91, a: 14.983_25 / 0.9, b: 1, c: 0.367_268_45, d: 0.122_405_37,
            e: 1.975_479_8 / 0.9, f: 0.125_122_19))
    /// ARRI's LogC3 at EI 800, in ARRI Wide Gamut 3.
    public static let logc3 = Camera(
        "logc3", Primaries("awg3", [[0.684, 0.313], [0.221, 0.848], [0.0861, -0.102]]),
        countsCodes: false,
        Curve(
            cut: 0.149_658, a: 5.555_556, b: 0.052_272, c: 0.247_19, d: 0.385_537, e: 5.367_655,
            f: 0.092_809))
    /// ARRI's LogC4 in ARRI Wide Gamut 4.
    public static let logc4 = Camera(
        "logc4", Primaries("awg4", [[0.7347, 0.2653], [0.1424, 0.8576], [0.0991, -0.0308]]),
        countsCodes: false,
        Curve(
            cut: -1, a: 262_128 / 117.45 / 64, b: 1, c: 928.0 / 1_023 / 14 * log2(10),
            d: 95.0 / 1_023, e: 1, f: 0))
    /// Fujifilm's F-Log, whose F-Gamut is BT.2020.
    public static let flog = Camera(
        "flog", .bt2020,
        Curve(
            cut: 0.100_537_775, a: 0.555_556, b: 0.009_468, c: 0.344_676, d: 0.790_453,
            e: 8.735_631, f: 0.092_864))
    /// Fujifilm's F-Log2.
    public static let flog2 = Camera(
        "flog2", .bt2020,
        Curve(
            cut: 0.100_686_685, a: 5.555_556, b: 0.064_829, c: 0.245_281, d: 0.384_316,
            e: 8.799_461, f: 0.092_864))
    /// DJI's D-Log in D-Gamut.
    public static let dlog = Camera(
        "dlog", Primaries("d-gamut", [[0.71, 0.31], [0.21, 0.88], [0.09, -0.08]]),
        countsCodes: false,
        Curve(cut: 0.14, a: 0.9892, b: 0.0108, c: 0.256_663, d: 0.584_555, e: 6.025, f: 0.0929))
    /// Nikon's N-Log in BT.2020.
    public static let nlog = Camera(
        "nlog", .bt2020,
        Curve(
            cut: 452.0 / 1_023, a: 1, b: 0, c: 150.0 / 1_023 * log(10), d: 619.0 / 1_023,
            e: 650.0 / 1_023, f: 0
        )
        .bent(power: 3, lift: -0.0075))
    /// Apple Log in BT.2020.
    public static let appleLog = Camera(
        "apple-log", .bt2020, countsCodes: false,
        Curve(
            cut: 0.208_555_3, a: 1, b: 0.009_640_52, c: 0.085_504_79 * log2(10), d: 0.693_369_45,
            e: 47.287_112_36, f: 0
        )
        .bent(power: 0.5, lift: -0.056_410_88))
    /// Every log curve that Halation can convert.
    public static let allCases = [
        slog3, slog3Wide, vlog, clog3, logc3, logc4, flog, flog2, dlog, nlog, appleLog,
    ]
}
