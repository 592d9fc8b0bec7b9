import HalationCore

/// Finds the other files that an SVG draws. Its loader may open none, and says nothing of them.
enum SVGLinks {
    /// The elements whose `href` is drawn. That of `a` is only followed by a click.
    private static let elements = ["image", "feImage", "use", "include"].map { Array($0.utf8) }

    /// The warning for a drawing that links to any. Compressed drawings are not searched.
    static func warning(for file: InputFile) -> HalationError? {
        let text = file.bytes(at: 0, count: min(file.byteCount, 64 << 20))
        return firstLink(in: text).map {
            HalationError(
                .missingImage,
                "it links to \($0.quoted), which is left out. Embed that in the drawing.",
                file: file.url.displayPath)
        }
    }

    private static func firstLink(in text: [UInt8]) -> String? {
        // XML allows no "<" in an attribute, so outside comments and CDATA each starts a tag.
        var closing: String?
        for piece in text.split(separator: UInt8(ascii: "<")) {
            if closing == nil {
                closing = piece.has("!--") ? "-->" : piece.has("![CDATA[") ? "]]>" : nil
            }
            if let end = closing {
                if piece.firstRange(of: end.utf8) != nil { closing = nil }
            } else if let target = target(of: piece), !target.isEmpty, !target.has("#"),
                !target.has("data:")
            {
                return String(decoding: target, as: UTF8.self)
            }
        }
        return nil
    }

    /// The `href` of a tag that draws it. The tag is given from its name on.
    private static func target(of tag: ArraySlice<UInt8>) -> ArraySlice<UInt8>? {
        let name = tag.prefix { $0 > 0x20 }.split(separator: UInt8(ascii: ":")).last ?? []
        guard elements.contains(Array(name)) else { return nil }
        var rest = tag
        while let open = rest.firstIndex(where: "\"'>".utf8.contains),
            rest[open] != UInt8(ascii: ">"),
            let close = rest[(open + 1)...].firstIndex(of: rest[open])
        {
            if rest[..<open].filter({ $0 > 0x20 }).suffix(5).has("href=") {
                return rest[open + 1..<close].drop { $0 <= 0x20 }
            }
            rest = rest[(close + 1)...]
        }
        return nil
    }
}
