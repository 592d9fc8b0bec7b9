import CHalationLibav
import HalationCore

extension VideoInfo {
    /// A display matrix's nine numbers, row by row.
    private typealias Matrix = (Int32, Int32, Int32, Int32, Int32, Int32, Int32, Int32, Int32)

    /// What a stream and its first frame say. The rate is yet to be found.
    init(_ first: CodecFrame, in stream: MediaStream) throws {
        self.init(
            codec: stream.codecName, pixelFormat: first.pixels.name,
            format: try first.format(in: stream))
        (streamIndex, profile) = (stream.index, Int(stream.parameters.profile))
        ticksPerSecond = Int(stream.timeBase.den)
        codedAspect = first.pixelAspect
        pixelAspect = stream.handle.pointee.sample_aspect_ratio.asPixelAspect ?? codedAspect ?? 1
        if !first.isInterlaced { fieldOrder = stream.statedFieldOrder }
        if let aperture = try stream.aperture(ofFramesOf: format.size) { crop(to: aperture) }
        // A turn is in the container, or in the stream itself.
        if let turn: Matrix = stream.sideData(AV_PKT_DATA_DISPLAYMATRIX)
            ?? first.sideData(AV_FRAME_DATA_DISPLAYMATRIX)
        {
            orientation = Orientation(
                a: Int(turn.0), b: Int(turn.1), c: Int(turn.3), d: Int(turn.4))
        }
        let content: AVContentLightMetadata? =
            first.sideData(AV_FRAME_DATA_CONTENT_LIGHT_LEVEL)
            ?? stream.sideData(AV_PKT_DATA_CONTENT_LIGHT_LEVEL)
        let display: AVMasteringDisplayMetadata? =
            first.sideData(AV_FRAME_DATA_MASTERING_DISPLAY_METADATA)
            ?? stream.sideData(AV_PKT_DATA_MASTERING_DISPLAY_METADATA)
        if format.color.transfer == .pq {
            light = HDRMetadata(display: display, content: content)
            format.color.peak = light.peak
        }
    }

    private mutating func crop(to aperture: Aperture) {
        // The stream's own crop may have taken some of the same rows.
        let (stored, size) = (
            format.size, Size(pointwiseMin(aperture.size.sides, format.size.sides))
        )
        guard size.shorterSide > 0, size != stored else { return }
        let origin = aperture.origin.clamped(
            lowerBound: .zero, upperBound: stored.sides &- size.sides)
        let shift = format.pixels.chromaShift
        crop = Crop(uncropped: stored, origin: (origin &>> shift) &<< shift)
        format.size = size
        if let aspect = aperture.displayAspect {
            pixelAspect = (aspect * Rational(size.height, size.width)).libav.asPixelAspect ?? 1
        }
    }
}

extension MediaStream {
    /// The container's word on interlacing. MPEG-2 and VC-1 flag each frame, and so know better.
    fileprivate var statedFieldOrder: VideoInfo.FieldOrder? {
        guard ![AV_CODEC_ID_MPEG2VIDEO, AV_CODEC_ID_VC1].contains(parameters.codec_id),
            ["avi", "matroska", "mov", "mxf", "nut", "yuv4mpegpipe"].contains(owner.container)
        else { return nil }
        // As in QuickTime, the first letter names the field that shows first.
        return switch parameters.field_order {
        case AV_FIELD_TT, AV_FIELD_TB: .topFirst
        case AV_FIELD_BB, AV_FIELD_BT: .bottomFirst
        default: nil
        }
    }
}

extension CodecFrame {
    /// The format that a decoded picture has once the renderers can read it.
    func format(in stream: MediaStream) throws -> FrameFormat {
        guard let nearest = (surfacePixels ?? pixels).nearest else {
            throw HalationError(
                .unsupportedMedia, "its pictures are in \(pixels.name), which Halation cannot read")
        }
        try Limits.check(size)
        var format = ColorTags(handle.pointee, container: stream.parameters).format(
            size: size, pixels: nearest)
        format.color.isCompanded = pixels.isFloat
        if stream.parameters.codec_id == AV_CODEC_ID_EXR { format.color.alpha = .premultiplied }
        return format
    }
}
