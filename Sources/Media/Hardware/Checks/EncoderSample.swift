import HalationCore

/// All that decides how a hardware encoder is opened, in a form that can be written down.
package struct EncoderSample: Hashable, Sendable, Codable {
    private let encoder: String
    private let container: String
    private let size: SIMD2<Int>
    private let fps: SIMD2<Int>
    private let transfer: String
    private let hasAlpha: Bool
    private let crf: Double?
    private let bitrate: Int?
    private let keyframeInterval: SIMD2<Int>?
    private let profile: String?
    private let preset: String?
    private let pixelFormat: String?
    private let options: [String: String]
    /// Nil until the encoder's own trial has found it.
    var tuning: HardwareTuning?

    init(_ kind: EncoderKind, target: VideoTarget, settings: EncodingSettings) {
        (encoder, container, size) = (kind.name, target.container.name, target.size.sides)
        (fps, transfer, hasAlpha) = (target.fps.parts, target.transfer.name, target.hasAlpha)
        (crf, bitrate) = (settings.crf, settings.bitrate)
        keyframeInterval = settings.keyframeInterval?.parts
        (profile, preset, pixelFormat) = (settings.profile, settings.preset, settings.pixelFormat)
        options = settings.encoderOptions
    }

    /// An encoder's default settings, for a film of this size and depth.
    init(_ kind: EncoderKind, size: Size, depth: Int = 8) {
        let target = VideoTarget(
            codec: VideoCodec(writtenBy: kind), container: .mkv, size: size, fps: 30,
            color: ColorPipeline(depth > 8 ? .hlg : .sdr), hasAlpha: false)
        self.init(kind, target: target, settings: EncodingSettings())
    }

    func recipe(on device: (any VideoDevice)?) throws -> VideoEncoder.Recipe {
        let kind = try EncoderKind(requiring: encoder)
        let target = try VideoTarget(
            codec: VideoCodec(writtenBy: kind), container: Container(named: container),
            size: Size(size), fps: Rational(fps.x, fps.y),
            color: ColorPipeline(Transfer(named: transfer)), hasAlpha: hasAlpha)
        var settings = EncodingSettings()
        (settings.crf, settings.bitrate, settings.profile) = (crf, bitrate, profile)
        settings.keyframeInterval = keyframeInterval.map { Rational($0.x, $0.y) }
        (settings.preset, settings.pixelFormat) = (preset, pixelFormat)
        settings.encoderOptions = options
        return VideoEncoder.Recipe(
            kind: kind, target: target, settings: settings, device: device,
            tuning: tuning ?? HardwareTuning())
    }
}

extension Rational {
    fileprivate var parts: SIMD2<Int> { SIMD2(numerator, denominator) }
}
