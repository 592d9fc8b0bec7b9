import HalationCore

/// What a render node's VA-API driver says that it can do.
public struct RenderNodeInfo: Hashable, Sendable {
    /// A codec that it encodes.
    public struct Encoder: Hashable, Sendable {
        /// What it writes.
        public let codec: VideoCodec
        /// libavcodec's name for it.
        public let name: String
        /// The bits that a sample may have.
        public let depths: [Int]
        /// The smallest picture, if the driver says.
        public let smallest: Size?
        /// The largest picture, if the driver says.
        public let largest: Size?
        /// VA-API's names for its modes of rate control, such as `CQP`.
        public let rateControls: [String]
        /// Whether it has only the low-power entry point.
        public let isLowPowerOnly: Bool
    }

    /// The node's file.
    public let path: String
    /// What the driver calls itself, if one starts.
    public private(set) var driver: String?
    /// Why it cannot encode, and what to do about it.
    public private(set) var fault: String?
    /// What it encodes.
    public private(set) var encoders: [Encoder] = []
    /// What it decodes.
    public private(set) var decoders: [VideoCodec] = []

    init(path: String, among devices: VideoDevices) {
        self.path = path
        do {
            try RenderNodes.checkAccess(to: path)
            // A driver that crashes as it starts must not take the listing with it.
            try devices.checker.prove(HardwareCheck(.device(.vaapi(path: path))))
            let device = try VAAPIDevice(path: path)
            (driver, encoders, decoders) = (device.driver, device.encoders, device.decoders)
            guard encoders.isEmpty else { return }
            fault = "its driver offers no encoder." + Self.advice(for: device.driver)
        } catch {
            fault = error.message
        }
    }

    private static func advice(for driver: String) -> String {
        if driver.hasPrefix("Intel") { return " Try intel-media-va-driver-non-free." }
        guard driver.hasPrefix("Mesa") else { return "" }
        return " The GPU has none, or this Mesa was built without H.264 and HEVC."
    }
}
