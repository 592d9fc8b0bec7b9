import FoundationEssentials
import HalationCore

/// What decodes the pictures of sources.
public struct DecoderChoice: Choice {
    /// Its name in text.
    public let name: String

    /// VA-API for each clip that a device can decode, and software for the rest.
    public static let auto = DecoderChoice(name: "auto")
    /// The same, but a machine with no device is an error, and a clip in software gets a warning.
    public static let vaapi = DecoderChoice(name: "vaapi")
    /// libavcodec's own decoders.
    public static let software = DecoderChoice(name: "software")
    /// All that can be chosen by name.
    public static let allCases = [auto, vaapi, software]
}

/// How sources are decoded. Its copies share their devices.
package struct DecodingSettings: Sendable {
    /// The threads of each decoder.
    package var threads: Int
    /// Whether the loop filter is left out, which is a fifth of the work and shows only at full size.
    package var isRough = false
    let hardware: HardwareDecoding?

    package init(threads: Int, decoder: DecoderChoice = .software, vaapiDevice: URL? = nil) {
        // More threads than this gain nothing in libavcodec.
        self.threads = min(threads, 16)
        hardware =
            decoder == .software
            ? nil
            : HardwareDecoding(
                nodes: RenderNodes.paths(named: vaapiDevice), isRequired: decoder == .vaapi)
    }
}
