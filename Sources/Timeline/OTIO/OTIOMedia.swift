import FoundationEssentials
import HalationCore
import HalationJSON

/// What an OpenTimelineIO clip's media reference points at.
struct OTIOMedia: Sendable {
    enum Content {
        case file(URL)
        /// Numbered pictures, how many of them make a second, and the first one's number.
        case sequence(URL, rate: Rational?, first: Int?)
        case color(Color)
        /// A nested film that Halation wrote, which its item's own keys name.
        case film
        /// A generator, or pictures whose numbers skip.
        case unusable(kind: String)
        case missing
    }

    private(set) var content = Content.missing
    /// The media's own times, which often start at its timecode.
    private(set) var available: OTIORange?

    static let film = OTIOMedia(.film)

    private init(_ content: Content) {
        self.content = content
    }

    /// The active reference of `clip`.
    init(of clip: JSONReader, locator: OTIOLocator) throws {
        let key = try clip["active_media_reference_key"]?.string() ?? "DEFAULT_MEDIA"
        guard let reader = clip["media_references"]?[key] ?? clip["media_reference"] else { return }
        available = try reader["available_range"].map(OTIORange.init)
        switch try reader.schema() {
        case "ExternalReference":
            guard let address = try reader["target_url"]?.string(), !address.isEmpty else { return }
            content = .file(try locator.file(at: address, for: reader))
        case "ImageSequenceReference":
            content = try sequence(reader, locator: locator)
        case "GeneratorReference":
            let kind = try reader["generator_kind"]?.string() ?? ""
            // A slug is Final Cut Pro's and Premiere's black.
            let named = kind == "Slug" ? .black : Color(kind)
            let color = (try? reader["parameters"]?["color"]?.color()) ?? named
            content = color.map(Content.color) ?? .unusable(kind: kind)
        default:
            let name = try clip["name"]?.string() ?? ""
            let reel = (try? clip["metadata"]?["cmx_3600"]?["reel"]?.string()) ?? ""
            content =
                try locator.file(named: name, reel: reel, for: clip).map(Content.file) ?? .missing
        }
    }

    private func sequence(_ reader: JSONReader, locator: OTIOLocator) throws -> Content {
        let digits = try reader["frame_zero_padding"]?.integer() ?? 0
        let name =
            try (reader["name_prefix"]?.string() ?? "") + (digits > 0 ? "%0\(digits)d" : "%d")
            + (reader["name_suffix"]?.string() ?? "")
        guard try reader["frame_step"]?.integer() ?? 1 == 1 else { return .unusable(kind: name) }
        // Some writers leave the rate at 0.
        let rate = (try? reader["rate"].map(OTIOTime.rate)) ?? available?.duration.rate
        let base = try reader["target_url_base"]?.string() ?? ""
        return .sequence(
            try locator.pictures(named: name, at: base, for: reader), rate: rate,
            first: try reader["start_frame"].map { Int(Int32(clamping: try $0.integer())) })
    }
}

extension OTIOMedia {
    /// The media reference for one of Halation's clips.
    static func json(of clip: Clip, source: SourceInfo?, fps: Rational) -> JSON {
        guard let url = clip.source else {
            return JSON([
                "OTIO_SCHEMA": "GeneratorReference.1", "name": "",
                "generator_kind": clip.text == nil ? "SolidColor" : "Text",
                "parameters": JSON(["color": clip.color?.description, "text": clip.text]),
            ])
        }
        let rate = source?.video?.fps ?? fps
        let available = source?.duration.map {
            OTIORange(start: start(of: source, at: url), duration: $0, rate: rate)
        }
        let media = JSON([
            "name": url.lastPathComponent, "available_range": available?.json ?? .null,
        ])
        guard let numbering = source?.sequence.flatMap({ ImageNumbering(of: $0, at: url) }) else {
            return JSON(["OTIO_SCHEMA": "ExternalReference.1", "target_url": url.absoluteString])
                + media
        }
        return JSON([
            "OTIO_SCHEMA": "ImageSequenceReference.1",
            "target_url_base": url.deletingLastPathComponent().absoluteString,
            "name_prefix": numbering.prefix, "name_suffix": numbering.suffix,
            "start_frame": numbering.first, "frame_step": 1, "rate": rate.doubleValue,
            "frame_zero_padding": numbering.digits, "missing_frame_policy": "error",
        ]) + media
    }

    /// What other editors call a source's time 0: its timecode, or its first picture's number.
    static func start(of source: SourceInfo?, at url: URL?) -> Time {
        guard let url, let images = source?.sequence, let rate = source?.video?.fps else {
            return source?.timeOfDay ?? 0
        }
        return Rational(ImageNumbering(of: images, at: url)?.first ?? 0) / rate
    }
}
