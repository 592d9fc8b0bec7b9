import HalationCore

/// Which encoder is to compress the picture.
public struct EncoderChoice: Hashable, Sendable, CustomStringConvertible {
    /// `auto`, `vaapi`, `software`, or libavcodec's name for an encoder.
    public let description: String

    /// The first VA-API or NVENC device whose trial encode works, and else software.
    public static let auto = EncoderChoice("auto")
    /// VA-API, or an error that says why not.
    public static let vaapi = EncoderChoice("vaapi")
    /// The codec's usual software encoder.
    public static let software = EncoderChoice("software")

    private static let words = [auto, vaapi, software]

    /// Takes `auto`, `vaapi`, `software`, or any libavcodec encoder, such as `h264_nvenc`.
    public init(_ name: String) {
        description = name.trimmed.lowercased()
    }

    /// The encoder that it names, which is nil for `auto`, `vaapi` and `software`.
    func named() throws -> EncoderKind? {
        guard !Self.words.contains(self) else { return nil }
        if let kind = EncoderKind(description) { return kind }
        let family = EncoderKind.names.filter { $0.hasSuffix("_\(description)") }
        guard family.isEmpty else {
            throw HalationError(
                .invalidSettings,
                "\(description.quoted) has an encoder for each codec. Use \(family.listed(with: "or"))."
            )
        }
        let hint = description.suggestion(among: Self.words.map(\.description) + EncoderKind.names)
        throw HalationError(
            .invalidSettings,
            "this build of libavcodec has no video encoder named \(description.quoted).\(hint)")
    }
}
