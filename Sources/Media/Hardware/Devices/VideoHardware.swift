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
