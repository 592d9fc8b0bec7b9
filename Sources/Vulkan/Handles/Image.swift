import CHalationVulkan
import HalationCore

/// A device-local image, with its memory and its view.
final class Image {
    enum Kind {
        /// One plane of a frame, as 32-bit words.
        case plane
        /// What one pass leaves for others. Half floats are enough for 10-bit output.
        case buffer
        /// A pass of 32 bits, or a frame's code values, which may have 16.
        case floats

        fileprivate var format: VkFormat {
            switch self {
            case .plane: VK_FORMAT_R32_UINT
            case .buffer: VK_FORMAT_R16G16B16A16_SFLOAT
            case .floats: VK_FORMAT_R32G32B32A32_SFLOAT
            }
        }
    }

    let kind: Kind
    let size: Size
    let view: Owned
    private let image: Owned
    private let memory: Owned

    var handle: VkImage { image.handle }

    static let whole = VkImageSubresourceRange(
        aspectMask: VK_IMAGE_ASPECT_COLOR_BIT.rawValue, baseMipLevel: 0, levelCount: 1,
        baseArrayLayer: 0, layerCount: 1)

    init(_ kind: Kind, size: Size, on device: Device) throws {
        let limit = Int(device.physical.limits.maxImageDimension2D)
        guard max(size.width, size.height) <= limit else {
            throw HalationError(
                .limitExceeded,
                "\(device.physical.name) takes pictures of up to \(limit) pixels a side")
        }
        self.kind = kind
        self.size = size
        let format = kind.format
        image = try CallMemory.with { callMemory in
            let filling =
                kind == .plane
                ? 0 : VK_IMAGE_USAGE_STORAGE_BIT.rawValue | VK_IMAGE_USAGE_TRANSFER_SRC_BIT.rawValue
            let info = VkImageCreateInfo(
                sType: VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO, pNext: nil, flags: 0,
                imageType: VK_IMAGE_TYPE_2D, format: format, extent: VkExtent3D(size), mipLevels: 1,
                arrayLayers: 1, samples: VK_SAMPLE_COUNT_1_BIT, tiling: VK_IMAGE_TILING_OPTIMAL,
                usage: VK_IMAGE_USAGE_SAMPLED_BIT.rawValue
                    | VK_IMAGE_USAGE_TRANSFER_DST_BIT.rawValue | filling,
                sharingMode: kind == .plane ? device.sharingMode : VK_SHARING_MODE_EXCLUSIVE,
                queueFamilyIndexCount: UInt32(device.families.count),
                pQueueFamilyIndices: callMemory.array(device.families),
                initialLayout: VK_IMAGE_LAYOUT_UNDEFINED)
            return try Owned("an image", on: device, info, vkCreateImage, vkDestroyImage)
        }
        var needs = VkMemoryRequirements()
        vkGetImageMemoryRequirements(device.handle, image.handle, &needs)
        memory = try device.allocate(needs, for: .deviceOnly)
        try vkBindImageMemory(device.handle, image.handle, memory.handle, 0).check("bind an image")
        let info = VkImageViewCreateInfo(
            sType: VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, pNext: nil, flags: 0,
            image: image.handle, viewType: VK_IMAGE_VIEW_TYPE_2D, format: format,
            components: VkComponentMapping(), subresourceRange: Self.whole)
        view = try Owned("an image view", on: device, info, vkCreateImageView, vkDestroyImageView)
    }
}

extension VkExtent3D {
    init(_ size: Size) {
        self.init(width: UInt32(size.width), height: UInt32(size.height), depth: 1)
    }
}

extension VkBufferImageCopy {
    /// The copy of an image's top left corner, from or to rows that start at `offset`.
    init(whole size: Size, at offset: Int) {
        self.init()
        bufferOffset = VkDeviceSize(offset)
        imageSubresource = VkImageSubresourceLayers(
            aspectMask: Image.whole.aspectMask, mipLevel: 0, baseArrayLayer: 0, layerCount: 1)
        imageExtent = VkExtent3D(size)
    }
}

extension Device {
    /// A bilinear sampler that extends the edges.
    func makeSampler() throws -> Owned {
        var info = VkSamplerCreateInfo()
        info.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO
        (info.magFilter, info.minFilter) = (VK_FILTER_LINEAR, VK_FILTER_LINEAR)
        info.addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE
        info.addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE
        return try Owned("a sampler", on: self, info, vkCreateSampler, vkDestroySampler)
    }
}
