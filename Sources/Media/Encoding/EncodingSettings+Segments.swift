import HalationCore

extension EncodingSettings {
    /// Options that are about the film as a whole: its bit rate, its passes, or its frames'
    /// numbers.
    private static let filmWideOptions: Set<Substring> = [
        "b", "bitrate", "maxrate", "vbv-maxrate", "tbr", "mbr", "pass", "pass1", "pass2", "stats",
        "passlogfile", "zones", "qpfile",
    ]

    /// Why a picture must be encoded in one piece, if it must.
    package func obstacleToSegments(of codec: VideoCodec) throws -> String? {
        guard VideoCodec.accelerated.contains(codec) else {
            return "only H.264, HEVC, AV1 and VP9 are encoded in segments"
        }
        if let kind = try encoder.named(), kind.isHardware, !kind.isVAAPI, !kind.isNVENC {
            return "the segments of \(kind.name) are not known to join"
        }
        guard bitrate == nil else { return "a bit rate is spread over the whole film" }
        let words = encoderOptions.flatMap { "\($0):\($1)".split { ":=+".contains($0) } }
        return words.sorted().first(where: Self.filmWideOptions.contains).map {
            "the encoder's option \(String($0).quoted) is about the whole film"
        }
    }

    /// How many frames lie from one key frame to the next, if that is fixed.
    package func keyframeDistance(at fps: Rational) -> Int? {
        keyframeInterval.map { max(($0 * fps).rounded, 1) }
    }

    /// All of these settings that reach the picture's encoder, once that has been chosen.
    package var pictureIdentity: String {
        let named = [
            "crf": crf?.description, "bitrate": bitrate?.description, "preset": preset,
            "pixels": pixelFormat, "profile": profile, "keyframes": keyframeInterval?.description,
        ]
        return [named.compactMapValues(\.self), encoderOptions]
            .map { $0.map { "\($0.debugDescription)=\($1.debugDescription)" }.sorted().joined() }
            .joined(separator: " ")
    }
}
