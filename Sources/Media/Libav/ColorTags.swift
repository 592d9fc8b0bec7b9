import CHalationLibav
import HalationCore

/// A picture's colour tags, in the numbering of ITU-T H.273.
struct ColorTags {
    var matrix: AVColorSpace
    var range: AVColorRange
    var primaries: AVColorPrimaries
    var transfer: AVColorTransferCharacteristic
    var siting: AVChromaLocation

    /// A frame's own tags, and its container's for any that it lacks.
    init(_ frame: AVFrame, container: AVCodecParameters) {
        matrix =
            frame.colorspace == AVCOL_SPC_UNSPECIFIED ? container.color_space : frame.colorspace
        range =
            frame.color_range == AVCOL_RANGE_UNSPECIFIED ? container.color_range : frame.color_range
        primaries =
            frame.color_primaries == AVCOL_PRI_UNSPECIFIED
            ? container.color_primaries : frame.color_primaries
        transfer = frame.color_trc == AVCOL_TRC_UNSPECIFIED ? container.color_trc : frame.color_trc
        siting = frame.chroma_location
        let pixels = AVPixelFormat(rawValue: frame.format)
        if pixels.isJPEG || pixels.isFloat { range = AVCOL_RANGE_JPEG }
        if pixels.isXYZ {
            (range, primaries, transfer) = (AVCOL_RANGE_JPEG, AVCOL_PRI_BT709, AVCOL_TRC_BT709)
        }
        // Floats are light itself, unless they say otherwise.
        if pixels.isFloat, transfer == AVCOL_TRC_UNSPECIFIED { transfer = AVCOL_TRC_LINEAR }
    }

    /// The tags that an output in `format` carries.
    init(_ format: FrameFormat) {
        let color = format.color
        matrix =
            format.pixels.model == .rgb
            ? AVCOL_SPC_RGB : Self.matrices[color.matrix] ?? AVCOL_SPC_BT709
        range = color.range == .full ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG
        primaries = Self.gamuts[color.primaries] ?? AVCOL_PRI_BT709
        // Viewers change the tones of a PNG that is not sRGB, each in its own way.
        let sdr = format.pixels.model == .rgb ? AVCOL_TRC_IEC61966_2_1 : AVCOL_TRC_BT709
        transfer = Self.transfers[color.transfer] ?? sdr
        siting = format.pixels.chromaShift == .zero ? AVCHROMA_LOC_UNSPECIFIED : AVCHROMA_LOC_LEFT
    }

    private static let matrices: [YUVMatrix: AVColorSpace] = [
        .bt601: AVCOL_SPC_BT470BG, .bt2020: AVCOL_SPC_BT2020_NCL,
    ]

    private static let gamuts: [Primaries: AVColorPrimaries] = [
        .bt2020: AVCOL_PRI_BT2020, .p3: AVCOL_PRI_SMPTE432,
    ]

    private static let transfers: [Transfer: AVColorTransferCharacteristic] = [
        .hlg: AVCOL_TRC_ARIB_STD_B67, .pq: AVCOL_TRC_SMPTE2084,
    ]

    /// What the tags mean for a picture. Those that it lacks are guessed as players guess them.
    func format(size: Size, pixels: PixelFormat) -> FrameFormat {
        let isFull =
            range == AVCOL_RANGE_UNSPECIFIED ? pixels.model != .yuv : range == AVCOL_RANGE_JPEG
        let isSmall = size.height < 720 && size.width < 1_280
        let weights = statedMatrix ?? (curve.isHDR ? .bt2020 : isSmall ? .bt601 : .bt709)
        let isWide = [.bt2020, .bt2020Constant, .ictcp].contains(weights)
        let gamut = statedPrimaries ?? (isWide ? .bt2020 : .bt709)
        let place: ChromaSiting =
            siting == AVCHROMA_LOC_CENTER
            ? .center : siting == AVCHROMA_LOC_TOPLEFT ? .topLeft : .left
        let color = ColorSpace(
            matrix: pixels.model == .yuv ? weights : .bt709, range: isFull ? .full : .limited,
            primaries: gamut, transfer: curve)
        return FrameFormat(size: size, pixels: pixels, color: color, siting: place)
    }

    private var curve: Transfer {
        switch transfer {
        case AVCOL_TRC_ARIB_STD_B67: .hlg
        case AVCOL_TRC_SMPTE2084: .pq
        case AVCOL_TRC_LINEAR: .linear
        case AVCOL_TRC_LOG: .log100
        case AVCOL_TRC_LOG_SQRT: .log316
        case AVCOL_TRC_SMPTE428: .smpte428
        case _ where transfer.rawValue < AVCOL_TRC_SMPTE2084.rawValue: .sdr
        default: .unknown(Self.name(av_color_transfer_name(transfer), transfer.rawValue))
        }
    }

    private var statedMatrix: YUVMatrix? {
        switch matrix {
        case AVCOL_SPC_RGB, AVCOL_SPC_UNSPECIFIED, AVCOL_SPC_RESERVED: nil
        case AVCOL_SPC_BT709: .bt709
        case AVCOL_SPC_BT470BG, AVCOL_SPC_SMPTE170M, AVCOL_SPC_FCC: .bt601
        case AVCOL_SPC_SMPTE240M: .smpte240
        case AVCOL_SPC_YCGCO: .ycgco
        case AVCOL_SPC_BT2020_NCL: .bt2020
        case AVCOL_SPC_BT2020_CL: .bt2020Constant
        case AVCOL_SPC_SMPTE2085: .smpte2085
        case AVCOL_SPC_CHROMA_DERIVED_NCL: statedPrimaries.map(YUVMatrix.derived)
        case AVCOL_SPC_CHROMA_DERIVED_CL where primaries == AVCOL_PRI_BT2020: .bt2020Constant
        case AVCOL_SPC_ICTCP: .ictcp
        default: YUVMatrix(Self.name(av_color_space_name(matrix), matrix.rawValue), .unknown)
        }
    }

    private var statedPrimaries: Primaries? {
        switch primaries {
        case AVCOL_PRI_RESERVED0, AVCOL_PRI_UNSPECIFIED, AVCOL_PRI_RESERVED: nil
        case AVCOL_PRI_BT709, AVCOL_PRI_BT470BG, AVCOL_PRI_SMPTE170M, AVCOL_PRI_SMPTE240M: .bt709
        case AVCOL_PRI_BT470M: .ntsc1953
        case AVCOL_PRI_FILM: .film
        case AVCOL_PRI_BT2020: .bt2020
        case AVCOL_PRI_SMPTE428: .xyz
        case AVCOL_PRI_SMPTE431: .cinemaP3
        case AVCOL_PRI_SMPTE432: .p3
        case AVCOL_PRI_EBU3213: .ebu3213
        default: Primaries(Self.name(av_color_primaries_name(primaries), primaries.rawValue), [])
        }
    }

    private static func name(_ known: UnsafePointer<CChar>?, _ number: UInt32) -> String {
        String(libav: known) ?? "number \(number)"
    }

    func apply(to codec: Codec) {
        codec.handle.pointee.colorspace = matrix
        codec.handle.pointee.color_range = range
        codec.handle.pointee.color_primaries = primaries
        codec.handle.pointee.color_trc = transfer
        codec.handle.pointee.chroma_sample_location = siting
    }

    func apply(to frame: CodecFrame) {
        frame.handle.pointee.colorspace = matrix
        frame.handle.pointee.color_range = range
        frame.handle.pointee.color_primaries = primaries
        frame.handle.pointee.color_trc = transfer
        frame.handle.pointee.chroma_location = siting
    }
}
