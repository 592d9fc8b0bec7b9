/// What a frame's code values mean.
package struct ColorSpace: Hashable, Sendable {
    package var matrix: YUVMatrix
    package var range: ColorRange
    package var primaries: Primaries
    package var transfer: Transfer
    /// The brightest light in a PQ picture, in nits.
    package var peak: Double
    package var alpha = AlphaMode.straight
    /// Whether its samples stand for floating-point values. Each is then its value to the power of
    /// 1 / 2.4, as a fraction of `compandedLimit`, so that 16 bits keep both shadows and
    /// highlights.
    package var isCompanded = false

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
        transfer.isHDR
            ? ColorSpace(matrix: .bt2020, range: .limited, primaries: .bt2020, transfer: transfer)
            : ColorSpace(matrix: .bt709, range: .limited, primaries: .bt709, transfer: .sdr)
    }

    /// The space of SDR stills and of colours that people type, and the one that effects work in.
    package static let still = ColorSpace(
        matrix: .bt709, range: .full, primaries: .bt709, transfer: .sdr)

    /// SDR white within HDR, in nits (ITU-R BT.2408).
    package static let referenceWhite = 203.0
    /// 5.5 to the power of 2.4 is 60 times SDR white, which is more than PQ holds.
    package static let compandedLimit = 5.5

    /// The most nits that the space shows. HLG is taken on its 1,000-nit reference display.
    package var brightest: Double {
        transfer == .pq ? peak : transfer == .hlg ? 1_000 : Self.referenceWhite
    }

    /// Whether it can hold light or colours that SDR in BT.709 cannot.
    package var exceedsSDR: Bool { transfer.isHDR || primaries != .bt709 || isCompanded }

    /// Whether the same RGB values mean the same light in both.
    package func hasSameLight(as other: ColorSpace) -> Bool {
        (transfer, primaries, isCompanded) == (other.transfer, other.primaries, other.isCompanded)
            && (matrix == other.matrix || (matrix.givesRGB && other.matrix.givesRGB))
    }

    /// Whether an encoder can be given it as it is.
    package var isWritable: Bool {
        YUVMatrix.allCases.contains(matrix) && Primaries.allCases.contains(primaries)
            && Transfer.allCases.contains(transfer) && alpha == .straight && !isCompanded
    }

    /// Refuses tags that Halation cannot convert. An input LUT needs only the matrix.
    package func checkIsKnown(hasInputLut: Bool) throws(HalationError) {
        let (transfer, primaries) = hasInputLut ? (.sdr, .bt709) : (transfer, primaries)
        let isMatrixKnown =
            switch matrix.form {
            case .weights, .rows: true
            case .constantLuminance: transfer == .sdr
            case .ictcp: transfer == .pq
            case .unknown: false
            }
        let tags = [
            (key: "transfer", name: transfer.name, isKnown: Transfer.ofSources.contains(transfer)),
            (key: "primaries", name: primaries.name, isKnown: !primaries.chromaticities.isEmpty),
            (key: "matrix", name: matrix.name, isKnown: isMatrixKnown),
        ]
        guard let (key, name, _) = tags.first(where: { !$0.isKnown }) else { return }
        let pairing = key == "matrix" && matrix.form != .unknown ? " in \(transfer)" : ""
        throw HalationError(
            .unsupportedMedia,
            "Halation cannot convert colours with the \(key) \(name)\(pairing). If that tag is "
                + "wrong, correct it with \"sourceColor\": {\"\(key)\": ...}.")
    }
}

extension ColorSpace: CustomStringConvertible {
    /// All of it, as a cache's keys name it.
    package var description: String {
        "\(matrix) \(range) \(primaries) \(transfer) \(peak) \(alpha) \(isCompanded)"
    }
}

/// Which code values are black and white.
public struct ColorRange: Choice {
    /// The word for it in a timeline, such as `limited`.
    public let name: String

    /// 16 to 235 at 8 bits, as in most video.
    public static let limited = ColorRange(name: "limited")
    /// Every code value, as in JPEG.
    public static let full = ColorRange(name: "full")
    /// Both ranges.
    public static let allCases = [limited, full]
}

/// Whether a source's colours have been multiplied by their alpha.
public struct AlphaMode: Choice {
    /// The word for it in a timeline, such as `straight`.
    public let name: String

    /// A colour is the same however transparent it is.
    public static let straight = AlphaMode(name: "straight")
    /// Each colour has been multiplied by its alpha, as renderers write it.
    public static let premultiplied = AlphaMode(name: "premultiplied")
    /// Both modes.
    public static let allCases = [straight, premultiplied]
}
