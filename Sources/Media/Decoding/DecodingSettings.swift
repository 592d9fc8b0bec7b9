import HalationCore

/// How sources are decoded. Its copies share their devices.
package struct DecodingSettings: Sendable {
    /// The threads of each decoder.
    package var threads: Int
    /// Whether to skip the loop filter, which is a fifth of the work and shows only at full size.
    package var skipsLoopFilter = false
    let hardware: HardwareDecoding?

    /// Without `devices`, it is software.
    package init(threads: Int, decoder: DecoderChoice = .auto, devices: VideoDevices? = nil) {
        // More threads than this gain nothing in libavcodec.
        self.threads = min(threads, 16)
        hardware =
            decoder == .software ? nil : devices.map { HardwareDecoding(decoder, devices: $0) }
    }
}
