import HalationCore

/// What compresses the picture.
public struct EncoderDescription: Hashable, Sendable {
    /// Where an encoder runs.
    public struct Kind: Choice {
        /// `vaapi`, `software` or `other`.
        public let name: String

        /// On a VA-API device.
        public static let vaapi = Kind(name: "vaapi")
        /// On the processor.
        public static let software = Kind(name: "software")
        /// On other hardware, such as NVENC.
        public static let other = Kind(name: "other")
        /// Every kind of encoder.
        public static let allCases = [vaapi, software, other]
    }

    /// Where it runs.
    public let kind: Kind
    /// libavcodec's name for the encoder.
    public let name: String
    /// The render node, for VA-API.
    public let node: String?
    /// What the VA-API driver calls itself.
    public let driver: String?
    /// Why it is software, where `auto` looked for hardware.
    public internal(set) var reason: String?
    /// Whether hardware was there and was given up, which a warning tells of.
    package internal(set) var isFallback = false

    package init(kind: Kind, name: String, node: String?, driver: String?) {
        (self.kind, self.name, self.node, self.driver) = (kind, name, node, driver)
    }
}
