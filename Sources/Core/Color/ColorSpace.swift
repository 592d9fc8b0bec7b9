/// What a frame's code values mean.
package struct ColorSpace: Hashable, Sendable {
    package var matrix: YUVMatrix
    package var range: ColorRange
    package var primaries: Primaries
    package var transfer: Transfer
    /// The brightest light in an HDR picture, in nits.
    package var peak: Double

    package init(
        matrix: YUVMatrix, range: ColorRange, primaries: Primaries, transfer: Transfer,
        peak: Double = 1_000
    ) {
        self.matrix = matrix
        self.range = range
        self.primaries = primaries
        self.transfer = transfer
        self.peak = peak
    }

    /// The space that video with this transfer is written in.
    package static func video(_ transfer: Transfer) -> ColorSpace {
        transfer == .sdr
            ? ColorSpace(matrix: .bt709, range: .limited, primaries: .bt709, transfer: .sdr)
            : ColorSpace(matrix: .bt2020, range: .limited, primaries: .bt2020, transfer: transfer)
    }

    /// The space of SDR stills and of colours that people type.
    package static let still = ColorSpace(
        matrix: .bt709, range: .full, primaries: .bt709, transfer: .sdr)

    /// SDR white within HDR, in nits (ITU-R BT.2408).
    package static let referenceWhite = 203.0
}

/// How light is encoded. All the SDR curves count as one.
public struct Transfer: Choice {
    /// Its name in text.
    public let name: String

    /// Standard dynamic range, taken as gamma 2.4.
    public static let sdr = Transfer(name: "sdr")
    /// Hybrid log-gamma, as phones record.
    public static let hlg = Transfer(name: "hlg")
    /// The perceptual quantiser of HDR10.
    public static let pq = Transfer(name: "pq")
    /// All that can be chosen by name.
    public static let allCases = [sdr, hlg, pq]
}

/// Which code values are black and white.
public struct ColorRange: Choice {
    /// Its name in text.
    public let name: String

    /// 16 to 235 at 8 bits, as in most video.
    public static let limited = ColorRange(name: "limited")
    /// Every code value, as in JPEG.
    public static let full = ColorRange(name: "full")
    /// All that can be chosen by name.
    public static let allCases = [limited, full]
}

/// The weights that turn RGB into luma and colour differences.
public struct YUVMatrix: Choice {
    /// Its name in text.
    public let name: String
    /// The shares of red and of blue in luma.
    package let red: Double
    package let blue: Double

    /// Standard-definition video and JPEG.
    public static let bt601 = YUVMatrix(name: "bt601", red: 0.299, blue: 0.114)
    /// High-definition video.
    public static let bt709 = YUVMatrix(name: "bt709", red: 0.2126, blue: 0.0722)
    /// HDR and wide-gamut video, with non-constant luminance.
    public static let bt2020 = YUVMatrix(name: "bt2020", red: 0.2627, blue: 0.0593)
    /// All that can be chosen by name.
    public static let allCases = [bt601, bt709, bt2020]
}

/// The colours of pure red, green and blue. Those of BT.601 count as BT.709's.
public struct Primaries: Choice {
    /// Its name in text.
    public let name: String
    /// The CIE 1931 x and y of red, green and blue. White is D65.
    package let chromaticities: [SIMD2<Double>]

    /// HD video and sRGB.
    public static let bt709 = Primaries(
        name: "bt709", chromaticities: [[0.640, 0.330], [0.300, 0.600], [0.150, 0.060]])
    /// HDR video.
    public static let bt2020 = Primaries(
        name: "bt2020", chromaticities: [[0.708, 0.292], [0.170, 0.797], [0.131, 0.046]])
    /// Display P3, as phones record.
    public static let p3 = Primaries(
        name: "p3", chromaticities: [[0.680, 0.320], [0.265, 0.690], [0.150, 0.060]])
    /// All that can be chosen by name.
    public static let allCases = [bt709, bt2020, p3]
}
