import HalationCore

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
