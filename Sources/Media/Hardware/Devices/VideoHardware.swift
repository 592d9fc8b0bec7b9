import HalationCore

/// The machine's hardware for encoding and decoding video.
public struct VideoHardware: Hashable, Sendable {
    /// An NVENC encoder that has passed a trial.
    public struct NVENCEncoder: Hashable, Sendable {
        /// What it writes.
        public let codec: VideoCodec
        /// libavcodec's name for it.
        public let name: String
    }

    /// The render nodes, in the order in which VA-API is tried on them.
    public let nodes: [RenderNodeInfo]
    /// Why there are no nodes, if there are none.
    public var vaapiFault: String? { nodes.isEmpty ? RenderNodes.absence : nil }
    /// NVIDIA's encoders that work.
    public private(set) var nvencEncoders: [NVENCEncoder] = []
    /// Why none does, if none does.
    public private(set) var nvencFault: String?
    /// The codecs that NVDEC says it decodes.
    package private(set) var nvdecCodecs: [String] = []

    /// Asks each render node, or only the one that is named, and tries NVENC.
    package init(_ devices: VideoDevices) {
        let addresses = devices.addresses
        nodes = addresses.compactMap(\.node).map { RenderNodeInfo(path: $0, among: devices) }
        guard let cuda = addresses.first(where: { $0.node == nil }) else {
            nvencFault = CUDA.absence
            return
        }
        if case .device(let offer) = try? devices.checker.prove(HardwareCheck(.device(cuda))) {
            nvdecCodecs = offer.decoders
        }
        var faults: [String] = []
        for codec in VideoCodec.accelerated {
            guard let kind = EncoderKind("\(codec)_nvenc") else { continue }
            let sample = EncoderSample(kind, size: Size(width: 640, height: 360))
            do {
                try devices.checker.prove(HardwareCheck(.encoder(cuda, sample)))
                nvencEncoders.append(NVENCEncoder(codec: codec, name: kind.name))
            } catch {
                faults.append(error.message)
            }
        }
        if nvencEncoders.isEmpty {
            nvencFault = faults.first ?? "this build of libavcodec lacks it"
        }
    }
}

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
