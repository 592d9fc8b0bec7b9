import CHalationLibav
import HalationCore

/// How a hardware encoder must be driven, as its trial has found.
package struct HardwareTuning: Hashable, Sendable, Codable {
    /// VA-API's name for the mode, which decides what a quality means.
    package var rateControl: String?
    /// Whether NVENC is told a peak rate for constant quality. Otherwise it keeps to the lowest
    /// level that has room for the picture, which is near 20 Mb/s.
    var liftsCeiling = false
    /// The columns and rows that the driver adds to the picture, and does not crop itself.
    var padding: SIMD2<Int>?
    /// The parameter sets that the driver writes, if it writes its own.
    var parameterSets: [UInt8]?

    /// Those to try in turn. A mode that a driver lists may need firmware that is not loaded.
    static func candidates(
        for kind: EncoderKind, settings: EncodingSettings, on device: (any VideoDevice)?
    ) -> [HardwareTuning] {
        guard let device = device as? VAAPIDevice else {
            let lifts = kind.isNVENC && settings.bitrate == nil
            return (lifts ? [HardwareTuning(liftsCeiling: true)] : []) + [HardwareTuning()]
        }
        let wanted = rateControls(for: settings)
        let listed = device.encoders.first { $0.name == kind.name }?.rateControls ?? []
        let usable = wanted.filter(listed.contains)
        return (usable.isEmpty ? Array(wanted.suffix(1)) : usable).map {
            HardwareTuning(rateControl: $0)
        }
    }

    private static func rateControls(for settings: EncodingSettings) -> [String] {
        let own = settings.encoderOptions
        if let mode = own["rc_mode"] { return [mode] }
        if own["qp"] != nil { return ["CQP"] }
        guard settings.bitrate == nil else {
            // libavcodec takes a constant rate where the peak is the average.
            return own["maxrate"] == nil ? ["VBR", "AVBR", "CBR"] : ["auto"]
        }
        return (own["b"] == nil ? [] : ["QVBR"]) + ["ICQ", "CQP"]
    }

    /// VA-API's `global_quality` for a CRF. A quantiser of VP9 or AV1 has four steps to each of a
    /// CRF's, but every other mode counts from 1 to 51 in all codecs. 0 would mean the default.
    package static func quality(crf: Double, of codec: VideoCodec, rateControl: String?) -> Int {
        guard rateControl == "CQP" else { return Int(crf.clamped(to: 1...51).rounded()) }
        return Int(([.vp9, .av1].contains(codec) ? crf * 4 : crf).clamped(to: 1...255).rounded())
    }

    /// NVENC's peak rate in bits a second, which fits the High tier of HEVC's level 4.1 for 1080p
    /// at 30 fps, and that of level 5.1 for 4K.
    static func ceiling(for target: VideoTarget) -> Int {
        Int((Double(target.size.area) * target.fps.doubleValue * 0.75).clamped(to: 2e7...1.5e8))
    }
}
