import CHalationLibav
import HalationCore

/// Where a GPU's video engines are reached.
package enum DeviceAddress: Hashable, Sendable, Codable, CustomStringConvertible {
    case vaapi(path: String)
    /// The NVIDIA GPU with this UUID, or else the first.
    case cuda(uuid: [UInt8]?)

    /// The path of its render node, for VA-API.
    package var node: String? {
        if case .vaapi(let path) = self { path } else { nil }
    }

    var decoder: DecoderChoice { node == nil ? .nvdec : .vaapi }

    /// libavcodec's name for its encoder of a codec.
    func encoderName(for codec: VideoCodec) -> String {
        "\(codec)_\(node == nil ? "nvenc" : "vaapi")"
    }

    package var description: String { node ?? "CUDA" }
}

/// What a device says of itself. None of it is proof that it works.
package struct DeviceOffer: Hashable, Sendable, Codable {
    /// How Vulkan names the same GPU.
    enum GPU: Hashable, Codable {
        case renderNode(UInt64)
        case uuid([UInt8])
    }

    let driver: String
    let gpu: GPU
    /// The names of the codecs that it decodes.
    let decoders: [String]
    /// The depths of each encoder, by libavcodec's name.
    let encoders: [String: [Int]]

    /// The major and minor version of Mesa, if the driver is one of its.
    var mesaVersion: [Int]? {
        guard driver.hasPrefix("Mesa") else { return nil }
        let number = driver.split(separator: " ").first { $0.first?.isNumber == true } ?? ""
        return number.split(separator: ".").prefix(2).compactMap { Int($0) }
    }

    /// Why frames cannot go to or come from a Vulkan device without the host, if they cannot.
    func obstacle(toSharingWith vulkan: GPUIdentity, forEncoding: Bool) -> String? {
        switch gpu {
        case .uuid(vulkan.uuid):
            return vulkan.exportsMemory ? nil : "Vulkan's driver exports no memory"
        case .renderNode(vulkan.renderNode):
            if forEncoding, mesaVersion?.lexicographicallyPrecedes([23, 3]) == true {
                return "Mesa before 23.3 cannot share an encoder's surfaces"
            }
            return vulkan.importsDMABuf ? nil : "Vulkan's driver imports no DMA-BUF"
        default:
            return "they are different GPUs"
        }
    }
}

/// The numbers by which a driver has said how a surface lies in memory.
typealias SurfaceLayout = [UInt64]

/// An open device, whose pictures are called surfaces.
protocol VideoDevice: AnyObject, Sendable {
    var address: DeviceAddress { get }
    /// libav's `AVHWDeviceContext`.
    var context: SharedBuffer { get }
    var offer: DeviceOffer { get }
    /// The pixel format that stands for one of its surfaces.
    var surfacePixels: AVPixelFormat { get }
    var pools: SurfacePool.Store { get }

    /// Sets up a decoder that is yet to be opened, and that does not outlive the device.
    func prepare(_ decoder: Codec)

    func upload(_ picture: CodecFrame, to surface: CodecFrame) throws

    /// These two stay on the GPU, and block until the copy is done.
    func copy(_ surface: CodecFrame, to buffer: any DeviceBuffer) throws -> SurfaceLayout
    func copy(_ buffer: any DeviceBuffer, to surface: CodecFrame) throws -> SurfaceLayout
}
