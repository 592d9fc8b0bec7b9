import FoundationEssentials
import HalationCore
import HalationJSON

/// What an OpenTimelineIO clip's media reference points at.
struct OTIOMedia: Sendable {
    enum Content {
        case file(URL)
        /// Numbered pictures, and how many of them make a second.
        case sequence(URL, rate: Rational?)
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

    /// The active reference of `clip`. Paths count from `folder`.
    init(of clip: JSONReader, folder: URL) throws {
        let key = try clip["active_media_reference_key"]?.string() ?? "DEFAULT_MEDIA"
        guard let reader = clip["media_references"]?[key] ?? clip["media_reference"] else { return }
        available = try reader["available_range"].map(OTIORange.init)
        switch try reader.schema() {
        case "ExternalReference":
            guard let address = try reader["target_url"]?.string(), !address.isEmpty else { return }
            let path = try Self.path(of: address, in: reader)
            content = .file(Self.locate(path, in: folder))
        case "ImageSequenceReference":
            content = try sequence(reader, folder: folder)
        case "GeneratorReference":
            let kind = try reader["generator_kind"]?.string() ?? ""
            let color = (try? reader["parameters"]?["color"]?.color()) ?? Color(kind)
            content = color.map(Content.color) ?? .unusable(kind: kind)
        default:
            break
        }
    }

    private func sequence(_ reader: JSONReader, folder: URL) throws -> Content {
        let base = try Self.path(of: reader["target_url_base"]?.string() ?? "", in: reader)
        let digits = try reader["frame_zero_padding"]?.integer() ?? 0
        let name =
            try (reader["name_prefix"]?.string() ?? "") + (digits > 0 ? "%0\(digits)d" : "%d")
            + (reader["name_suffix"]?.string() ?? "")
        guard try reader["frame_step"]?.integer() ?? 1 == 1 else { return .unusable(kind: name) }
        // Some writers leave the rate at 0.
        let rate = (try? reader["rate"].map(OTIOTime.rate)) ?? available?.duration.rate
        let pictures = base.isEmpty ? folder : Self.locate(base, in: folder)
        return .sequence(URL(path: name, in: pictures), rate: rate)
    }

    /// The path in a `file:` URL. Anything that is no URL is a path as it stands.
    private static func path(of address: String, in reader: JSONReader) throws -> String {
        guard address.lowercased().hasPrefix("file:") else {
            guard address.contains("://") else { return address }
            throw reader.error(
                .unsupportedMedia,
                "\(address.quoted) is not a local file. Download it, and name the copy.")
        }
        var rest = address.dropFirst(5)
        for host in ["//localhost/", "///"] where rest.hasPrefix(host) {
            rest = rest.dropFirst(host.count - 1)
        }
        // Editors leave spaces and accents bare beside escapes, so `URL` would not read these.
        return String(rest).replacing(/(?:%(?!00)[0-9a-fA-F]{2})+/) { escapes in
            let bytes = escapes.output.split(separator: "%").compactMap { UInt8($0, radix: 16) }
            return String(decoding: bytes, as: UTF8.self)
        }
    }

    /// The file at `path`. If there is none, as when the edit was made on another machine, it is
    /// the one in `folder` whose path ends most like it.
    private static func locate(_ path: String, in folder: URL) -> URL {
        let named = URL(path: path, in: folder)
        guard !named.exists else { return named }
        let parts = path.split { $0 == "/" || $0 == "\\" }.suffix(16)
        return parts.indices.lazy
            .map { URL(path: parts[$0...].joined(separator: "/"), in: folder) }
            .first(where: \.exists) ?? named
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
        let available = source?.duration.map { OTIORange(start: 0, duration: $0, rate: rate) }
        return JSON([
            "OTIO_SCHEMA": "ExternalReference.1", "name": url.lastPathComponent,
            "available_range": available?.json ?? .null, "target_url": url.absoluteString,
        ])
    }
}
