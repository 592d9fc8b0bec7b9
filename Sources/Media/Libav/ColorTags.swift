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
        if AVPixelFormat(rawValue: frame.format).isJPEG { range = AVCOL_RANGE_JPEG }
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
        let curve = Self.transfers.first { $0.value == transfer }?.key ?? .sdr
        let isFull =
            range == AVCOL_RANGE_UNSPECIFIED ? pixels.model != .yuv : range == AVCOL_RANGE_JPEG
        let weights: YUVMatrix =
            switch matrix {
            case AVCOL_SPC_BT709, AVCOL_SPC_SMPTE240M: .bt709
            case AVCOL_SPC_BT470BG, AVCOL_SPC_SMPTE170M, AVCOL_SPC_FCC: .bt601
            case AVCOL_SPC_BT2020_NCL, AVCOL_SPC_BT2020_CL: .bt2020
            case _ where curve != .sdr: .bt2020
            default: size.height < 720 && size.width < 1_280 ? .bt601 : .bt709
            }
        let gamut: Primaries =
            switch primaries {
            case AVCOL_PRI_BT2020: .bt2020
            case AVCOL_PRI_SMPTE431, AVCOL_PRI_SMPTE432: .p3
            case AVCOL_PRI_UNSPECIFIED where weights == .bt2020: .bt2020
            default: .bt709
            }
        let place: ChromaSiting =
            siting == AVCHROMA_LOC_CENTER
            ? .center : siting == AVCHROMA_LOC_TOPLEFT ? .topLeft : .left
        let color = ColorSpace(
            matrix: pixels.model == .yuv ? weights : .bt709, range: isFull ? .full : .limited,
            primaries: gamut, transfer: curve)
        return FrameFormat(size: size, pixels: pixels, color: color, siting: place)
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
