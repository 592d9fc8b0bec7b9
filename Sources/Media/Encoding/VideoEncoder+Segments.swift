import CHalationLibav
import HalationCore

extension VideoEncoder {
    /// The encoders that end a group of pictures, and refer to nothing before it, when told to.
    fileprivate static let closingGroups: Set = [
        "libx264", "libx264rgb", "libx265", "h264_vaapi", "hevc_vaapi", "h264_nvenc", "hevc_nvenc",
    ]

    /// Whether it can go on from one segment to the next. Otherwise each needs a fresh encoder.
    /// Options of the user's could undo that, or count frames.
    package var spansSegments: Bool {
        Self.closingGroups.contains(description.name) && recipe.settings.encoderOptions.isEmpty
    }

    /// Whether `HeldPicture` can go on from its pictures.
    package var canHold: Bool { description.name == "libx264" && spansSegments }

    /// Whether its segments are known to join, and so may be used where nobody has asked for them.
    package var isKnownToJoin: Bool {
        recipe.settings.encoderOptions.isEmpty
            && description.name == recipe.target.codec.softwareEncoder
    }

    package var header: StreamHeader {
        let context = codec.handle.pointee
        // x264 alone says just how far it reorders. x265 has two levels of B-frames.
        let unsaid =
            description.name == "libx265" ? 2 : recipe.kind.isHardware ? context.max_b_frames : 0
        return StreamHeader(
            bytes: recipe.tuning.parameterSets ?? codec.header,
            delay: Int(max(context.has_b_frames, unsaid)))
    }

    /// What decides its packets, beside its frames, its settings and its header.
    package var identity: String {
        let driver = description.driver.map { " of \($0)" } ?? ""
        let place = recipe.target.container.hasGlobalHeader ? "" : " with headers in the stream"
        let light = recipe.target.metadata.map { " for \($0)" } ?? ""
        let mode = recipe.tuning.rateControl.map { " at \($0)" } ?? ""
        return "\(description.name)\(driver)\(mode) in \(pixels.name)\(place)\(light)"
    }

    /// The build of libav, which also decodes and converts.
    package static var libraryVersion: String {
        "libav \(String(cString: av_version_info())) (\(avcodec_version()), \(avformat_version()))"
    }
}
