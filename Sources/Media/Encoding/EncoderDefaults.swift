import CHalationLibav
import HalationCore

/// The options that give each encoder about the speed and the quality of x264's `veryfast` at
/// CRF 18, and let it start a segment on a key frame.
struct EncoderDefaults {
    private var options: [String: String] = [:]
    /// Its usual quality, and how it is told one. Nil if it has no such mode.
    private var quality: (usual: Double, options: (Double) -> [String: String])?
    /// The bits that a pixel gets, where a bit rate is all that it can be told.
    private var bitsPerPixel: Double?
    /// The names of its presets, where it would print its own complaint about a wrong one.
    private var presets: [String]?
    private let codec: Codec

    private static let x264Presets = [
        "ultrafast", "superfast", "veryfast", "faster", "fast", "medium", "slow", "slower",
        "veryslow", "placebo",
    ]

    init(for codec: Codec, of recipe: VideoEncoder.Recipe, pixels: PixelFormat) {
        self.codec = codec
        // Its profile alone sets its quality.
        guard recipe.target.codec != .dnxhr else { return }
        if recipe.kind.isHardware {
            setUp(hardware: recipe, pixels: pixels)
        } else {
            setUp(software: recipe.kind, pixels: pixels)
        }
    }

    private mutating func setUp(software kind: EncoderKind, pixels: PixelFormat) {
        let crf = { (value: Double) in ["crf": value.formatted(upTo: 2)] }
        switch kind.name {
        case "libx264", "libx264rgb":
            (options, quality) = (["preset": "veryfast", "forced-idr": "1"], (18, crf))
            presets = Self.x264Presets
        case "libx265":
            (options, quality) = (["preset": "veryfast", "forced-idr": "1"], (20, crf))
            presets = Self.x264Presets
            // With open groups, even a forced key frame goes on from the frames before it. The
            // header would name the processor, and so differ between machines.
            options["x265-params"] =
                "open-gop=0:info=0" + (LibavLog.isVerbose ? "" : ":log-level=none")
            // In a picture one block wide, x265 may predict from memory that it never wrote.
            if codec.handle.pointee.width <= 64 { options["x265-params"]? += ":ctu=16" }
        case "libsvtav1":
            (options, quality) = (["preset": "10"], (26, crf))
        case "libaom-av1":
            (options, quality) = (["usage": "realtime", "cpu-used": "8", "row-mt": "1"], (26, crf))
        case "librav1e":
            (options, quality) = (["speed": "10"], (26, { ["qp": Self.quantizer($0, of: kind)] }))
        case "libvpx-vp9":
            (options, quality) = (["deadline": "good", "cpu-used": "5", "row-mt": "1"], (24, crf))
        case "libopenh264":
            bitsPerPixel = 0.2
        case "prores", "prores_aw", "prores_ks":
            options["profile"] = pixels.chromaShift == .zero ? "4" : "3"
        case "ffv1":
            // Version 3 has slices, which threads share, and every frame is a key frame.
            options = ["level": "3", "g": "1"]
        case "png":
            // This is three times as fast as libavcodec's default, and smaller for photographs.
            options = ["compression_level": "1", "pred": "up"]
        case _ where codec.hasOption("crf"):
            quality = (20, crf)
        case _ where kind.isLossy:
            // This is FFmpeg's -q:v. Without it these encoders aim at 200 kb/s.
            let scale = { (value: Double) in (value * Double(FF_QP2LAMBDA)).formatted(places: 0) }
            let usual: Double = kind.name == "libtheora" ? 8 : 2
            quality = (usual, { ["flags": "+qscale", "global_quality": scale($0)] })
        default:
            break
        }
    }

    private mutating func setUp(hardware recipe: VideoEncoder.Recipe, pixels: PixelFormat) {
        let (kind, tuning, format) = (recipe.kind, recipe.tuning, recipe.target.codec)
        func use(
            _ keys: String..., with mode: [String: String] = [:],
            as text: @escaping (Double) -> String = { max($0, 1).formatted(places: 0) }
        ) {
            quality = (
                format == .h264 ? 20 : format == .hevc ? 22 : 24,
                { value in keys.reduce(into: mode) { $0[$1] = text(value) } }
            )
        }
        options = ["forced-idr": "1", "forced_idr": "1"]
        switch kind.name.split(separator: "_").last {
        case "vaapi":
            options["rc_mode"] = tuning.rateControl
            use("global_quality") {
                "\(HardwareTuning.quality(crf: $0, of: format, rateControl: tuning.rateControl))"
            }
        case "qsv":
            use("global_quality")
        case "nvenc":
            // Its own default is Main, which has no 8x8 transform.
            if format == .h264, pixels == .nv12 { options["profile"] = "high" }
            let peak = tuning.liftsCeiling ? HardwareTuning.ceiling(for: recipe.target) : 0
            use("cq", with: ["rc": "vbr", "maxrate": "\(peak)"])
        case "amf":
            use("qp_i", "qp_p", with: ["rc": "cqp"]) { Self.quantizer($0, of: kind) }
        default:
            bitsPerPixel = 0.2
        }
    }

    /// A CRF as a quantiser. That of VP9 and AV1 has four steps to each of a CRF's, and 0 would
    /// mean the encoder's default.
    private static func quantizer(_ crf: Double, of kind: EncoderKind) -> String {
        let isFine = [AV_CODEC_ID_VP9, AV_CODEC_ID_AV1].contains(kind.id)
        return (isFine ? crf * 4 : crf).clamped(to: 1...255).formatted(places: 0)
    }

    /// Sets these options, and over them those that were asked for.
    func apply(with settings: EncodingSettings, to target: VideoTarget) throws {
        var options = options.filter { codec.hasOption($0.key) }
        options["profile"] = target.profile?.option ?? settings.profile ?? options["profile"]
        if let (key, value) = target.metadata?.option(ofEncoder: codec.name), codec.hasOption(key) {
            options[key] = options[key].map { "\($0):\(value)" } ?? value
        }
        if let distance = settings.keyframeDistance(at: target.fps), options["g"] == nil {
            let fixed = [
                "g": "\(distance)", "keyint_min": "\(distance)", "sc_threshold": "0",
                "no-scenecut": "1",
            ]
            options.merge(fixed.filter { codec.hasOption($0.key) }) { $1 }
            options["x265-params"]? += ":scenecut=0"
        }
        options.merge(try rateControl(settings, target: target)) { $1 }
        if let preset = settings.preset, let presets, !presets.contains(preset) {
            let hint = preset.suggestion(among: presets)
            throw HalationError(
                .invalidSettings,
                "\(codec.name) has no preset \(preset.quoted)."
                    + (hint.isEmpty ? " Use \(presets.listed(with: "or"))." : hint)
            )
        }
        options["preset"] = settings.preset ?? options["preset"]
        // An encoder's own options are one list, to which a user's are added.
        options.merge(settings.encoderOptions) { usual, own in
            usual.contains("=") ? "\(usual):\(own)" : own
        }
        for (key, value) in options.sorted(by: { $0.key < $1.key }) {
            try codec.set(key, to: value)
        }
    }

    private func rateControl(
        _ settings: EncodingSettings, target: VideoTarget
    ) throws -> [String: String] {
        if let bitrate = settings.bitrate {
            guard quality != nil || bitsPerPixel != nil else {
                throw HalationError(.invalidSettings, "\(codec.name) has no bit rate to set")
            }
            return ["b": "\(bitrate)"]
        }
        if let quality {
            try check(crf: settings.crf ?? quality.usual)
            // VP8 has no pure quality mode, and takes the bit rate as its ceiling.
            let ceiling = codec.name == "libvpx" ? bitrate(of: target, bitsPerPixel: 1) : "0"
            return quality.options(settings.crf ?? quality.usual).merging(["b": ceiling]) { $1 }
        }
        guard settings.crf == nil else {
            let hint = bitsPerPixel == nil ? "" : ". Use --bitrate."
            throw HalationError(
                .invalidSettings, "\(codec.name) has no quality (crf) to set\(hint)")
        }
        return bitsPerPixel.map { ["b": bitrate(of: target, bitsPerPixel: $0)] } ?? [:]
    }

    /// Some encoders would take their worst quality in its place, without a word.
    private func check(crf: Double) throws {
        let worst: Double =
            switch codec.handle.pointee.codec_id {
            case AV_CODEC_ID_H264, AV_CODEC_ID_HEVC: 51
            case AV_CODEC_ID_VP8, AV_CODEC_ID_VP9, AV_CODEC_ID_AV1: 63
            default: 255
            }
        guard !(0...worst).contains(crf) else { return }
        throw HalationError(
            .invalidSettings, "\(codec.name) takes a quality (crf) from 0 to \(Int(worst))")
    }

    private func bitrate(of target: VideoTarget, bitsPerPixel: Double) -> String {
        (Double(target.size.area) * target.fps.doubleValue * bitsPerPixel).clamped(to: 1e5...1e9)
            .formatted(places: 0)
    }
}
