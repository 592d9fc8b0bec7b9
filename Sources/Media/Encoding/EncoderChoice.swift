import HalationCore

/// Which encoder is to compress the picture.
public struct EncoderChoice: Hashable, Sendable, CustomStringConvertible {
    /// One of the three words, or the encoder's name.
    public let description: String

    /// The first of VA-API and NVENC whose trial encode works, and else software.
    public static let auto = EncoderChoice("auto")
    /// VA-API, or an error that says why not.
    public static let vaapi = EncoderChoice("vaapi")
    /// The codec's usual software encoder.
    public static let software = EncoderChoice("software")

    private static let words = [auto, vaapi, software]

    /// One of the three words, or the name of any libavcodec encoder, such as `h264_nvenc`.
    public init(_ name: String) {
        description = name.trimmed.lowercased()
    }

    /// The encoder that it names, unless it is one of the words.
    func named() throws -> EncoderKind? {
        guard !Self.words.contains(self) else { return nil }
        if let kind = EncoderKind(description) { return kind }
        let hint = description.suggestion(among: Self.words.map(\.description) + EncoderKind.names)
        throw HalationError(
            .invalidSettings,
            "this build of libavcodec has no video encoder named \(description.quoted).\(hint)")
    }
}

/// What compresses the picture.
public struct EncoderDescription: Hashable, Sendable {
    /// `vaapi`, `software` or `other`.
    public let kind: String
    /// libavcodec's name for the encoder.
    public let name: String
    /// The render node, for VA-API.
    public let node: String?
    /// What the VA-API driver calls itself.
    public let driver: String?
    /// Why it is software, where `auto` looked for hardware.
    public internal(set) var reason: String?

    package init(kind: String, name: String, node: String?, driver: String?) {
        (self.kind, self.name, self.node, self.driver) = (kind, name, node, driver)
    }
}
