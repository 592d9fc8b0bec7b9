import HalationCore

/// What decodes the pictures of sources.
public struct DecoderChoice: Choice {
    /// What `--decoder` calls it, such as `nvdec`.
    public let name: String

    /// VA-API or NVDEC for each clip that a device can decode, and software for the rest.
    public static let auto = DecoderChoice(name: "auto")
    /// VA-API alone. A machine with no device is an error, and a clip in software gets a warning.
    public static let vaapi = DecoderChoice(name: "vaapi")
    /// NVIDIA's decoder alone, in the same way.
    public static let nvdec = DecoderChoice(name: "nvdec")
    /// libavcodec's own decoders.
    public static let software = DecoderChoice(name: "software")
    /// Every decoder choice.
    public static let allCases = [auto, vaapi, nvdec, software]
}
