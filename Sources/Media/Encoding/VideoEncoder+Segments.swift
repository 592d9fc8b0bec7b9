import CHalationLibav
import HalationCore

/// What a container is told of a picture before its first packet.
package struct StreamHeader: Hashable, Sendable, Codable {
    /// The codec's parameter sets, unless they are in the stream alone.
    package var bytes: [UInt8]
    /// How many frames decoding must run ahead of showing, at most.
    package var delay: Int
    /// Whether the stream changes its parameter sets, and so has them at each key frame.
    package var isChanging = false
}

extension VideoEncoder {
    /// The encoders that end a group of pictures, and refer to nothing before it, when told to.
    fileprivate static let closingGroups: Set = [
        "libx264", "libx264rgb", "libx265", "h264_vaapi", "hevc_vaapi", "h264_nvenc", "hevc_nvenc",
    ]

    /// Whether it can go on from one segment to the next. Otherwise each needs a fresh encoder.
    /// Options of the user's could undo that, or count frames.
    package var spansSegments: Bool {
        Self.closingGroups.contains(codec.name) && recipe.settings.encoderOptions.isEmpty
    }

    package var header: StreamHeader {
        let context = codec.handle.pointee
        let own = UnsafeBufferPointer(start: context.extradata, count: Int(context.extradata_size))
        // x264 alone says just how far it reorders. x265 has two levels of B-frames.
        let unsaid = codec.name == "libx265" ? 2 : recipe.kind.isHardware ? context.max_b_frames : 0
        return StreamHeader(
            bytes: parameterSets ?? Array(own), delay: Int(max(context.has_b_frames, unsaid)))
    }

    /// What decides its packets, beside its frames, its settings and its header.
    package var identity: String {
        let driver = description.driver.map { " of \($0)" } ?? ""
        let place = recipe.target.container.hasGlobalHeader ? "" : " with headers in the stream"
        return "\(codec.name)\(driver) in \(pixels.name)\(place)"
    }

    /// The build of libav, which also decodes and converts.
    package static var libraryVersion: String {
        "libav \(String(cString: av_version_info())) (\(avcodec_version()), \(avformat_version()))"
    }
}

extension EncodingSettings {
    /// Options that are about the film as a whole: its bit rate, its passes, or its frames' numbers.
    private static let filmWideOptions: Set<Substring> = [
        "b", "bitrate", "maxrate", "vbv-maxrate", "tbr", "mbr", "pass", "pass1", "pass2", "stats",
        "passlogfile", "zones", "qpfile",
    ]

    /// Why a picture must be encoded in one piece, if it must.
    package func obstacleToSegments(of codec: VideoCodec) throws -> String? {
        guard VideoCodec.accelerated.contains(codec) else {
            return "only H.264, HEVC, AV1 and VP9 are encoded in segments"
        }
        if let kind = try encoder.named(), kind.isHardware, !kind.isVAAPI,
            !kind.name.hasSuffix("_nvenc")
        {
            return "the segments of \(kind.name) are not known to join"
        }
        guard bitrate == nil else { return "a bit rate is spread over the whole film" }
        let words = encoderOptions.flatMap { "\($0):\($1)".split { ":=+".contains($0) } }
        return words.sorted().first(where: Self.filmWideOptions.contains).map {
            "the encoder's option \(String($0).quoted) is about the whole film"
        }
    }

    /// All of these settings that reach the picture's encoder, once that has been chosen.
    package var pictureIdentity: String {
        var rest = self
        (rest.container, rest.codec, rest.encoder, rest.audioCodec) = (nil, nil, .auto, nil)
        rest.encoderOptions = [:]
        return "\(rest) \(encoderOptions.sorted { $0.key < $1.key })"
    }
}

extension DecodingSettings {
    /// What may decode. Hardware should give the frames that software does, but drivers have faults.
    package var identity: String {
        let drivers = hardware?.drivers ?? []
        guard !drivers.isEmpty || hardware?.isRequired == true else {
            return DecoderChoice.software.name
        }
        return "VA-API (\(drivers.joined(separator: ", ")))"
    }
}
