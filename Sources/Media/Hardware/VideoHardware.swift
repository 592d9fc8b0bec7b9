import FoundationEssentials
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

    /// Asks each render node, or only the one that is named, and tries NVENC.
    package init(vaapiDevice: URL?) throws {
        nodes = RenderNodes.paths(named: vaapiDevice).map(RenderNodeInfo.init)
        guard NVENC.hasDevice else {
            nvencFault = "NVIDIA's driver is not running"
            return
        }
        var faults: [String] = []
        for codec in VideoCodec.accelerated {
            guard let kind = EncoderKind("\(codec)_nvenc") else { continue }
            let target = VideoTarget(
                codec: codec, container: .mkv, size: Size(width: 640, height: 360), fps: 30,
                color: ColorPipeline(.sdr), hasAlpha: false)
            do {
                _ = try EncoderTrial(target: target, settings: EncodingSettings()).pass(kind)
                nvencEncoders.append(NVENCEncoder(codec: codec, name: kind.name))
            } catch let error as HalationError {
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

    init(path: String) {
        self.path = path
        do {
            let device = try VAAPIDevice(path: path)
            (driver, encoders, decoders) = (device.driver, device.encoders, device.decoders)
            guard encoders.isEmpty else { return }
            fault = "its driver offers no encoder. On Intel, try intel-media-va-driver-non-free."
        } catch {
            fault = error.message
        }
    }
}
