import CHalationVulkan
import Glibc
import HalationCore

/// One plane of another driver's surface, as an image that can be copied from and to. It never
/// changes, which is what makes it `Sendable`.
final class ImportedPlane: @unchecked Sendable {
    /// All that decides an import. A driver may give a surface new memory, so its number will not
    /// do, and each export has a descriptor of its own.
    struct Key: Hashable {
        fileprivate let inode: ino_t
        fileprivate let modifier: UInt64
        fileprivate let offset: Int
        fileprivate let pitch: Int
        fileprivate let size: Size
        /// The bytes of a sample, and the samples of a texel.
        fileprivate let texel: SIMD2<Int>

        init(plane index: Int, of surface: DMABufSurface, pixels: PixelFormat) {
            let plane = surface.planes[index]
            var status = stat()
            fstat(plane.descriptor, &status)
            (inode, modifier) = (status.st_ino, plane.modifier)
            (offset, pitch) = (plane.offset, plane.pitch)
            size = index == 0 ? surface.size : Size((surface.size.sides &+ 1) / 2)
            texel = SIMD2(pixels.bytesPerSample, index + 1)
        }

        fileprivate var format: VkFormat {
            texel.x == 1
                ? (texel.y == 1 ? VK_FORMAT_R8_UNORM : VK_FORMAT_R8G8_UNORM)
                : (texel.y == 1 ? VK_FORMAT_R16_UNORM : VK_FORMAT_R16G16_UNORM)
        }
    }

    let texelBytes: Int
    private let image: Owned
    private let memory: Owned

    var handle: VkImage { image.handle }

    private static let handleType = VK_EXTERNAL_MEMORY_HANDLE_TYPE_DMA_BUF_BIT_EXT
    private static let usage =
        VK_IMAGE_USAGE_TRANSFER_SRC_BIT.rawValue | VK_IMAGE_USAGE_TRANSFER_DST_BIT.rawValue

    init(_ key: Key, from descriptor: Int32, on device: Device) throws {
        texelBytes = key.texel.x * key.texel.y
        guard Self.takes(key, on: device.physical) else {
            throw HalationError(
                .deviceFailed,
                "\(device.physical.name) does not take the tiling 0x"
                    + String(key.modifier, radix: 16))
        }
        // Some drivers state a size of 0. A copy past the end would hang the GPU.
        let byteCount = lseek(descriptor, 0, SEEK_END)
        guard key.pitch >= key.size.width * texelBytes,
            key.offset + key.pitch * key.size.height <= byteCount
        else { throw HalationError(.deviceFailed, "a surface's planes do not fit in its memory") }
        image = try Self.makeImage(key, on: device)
        var needs = VkMemoryRequirements()
        vkGetImageMemoryRequirements(device.handle, image.handle, &needs)
        memory = try Self.importMemory(needs, from: descriptor, for: image, on: device)
        try vkBindImageMemory(device.handle, image.handle, memory.handle, 0).check("bind a surface")
    }

    /// Whether the driver lists the tiling, and with no second plane for compression.
    private static func takes(_ key: Key, on physical: PhysicalDevice) -> Bool {
        let listed = enumerate(VkDrmFormatModifierPropertiesEXT()) { count, items in
            var list = VkDrmFormatModifierPropertiesListEXT(
                sType: VK_STRUCTURE_TYPE_DRM_FORMAT_MODIFIER_PROPERTIES_LIST_EXT, pNext: nil,
                drmFormatModifierCount: count.pointee, pDrmFormatModifierProperties: items)
            withUnsafeMutablePointer(to: &list) { list in
                var properties = VkFormatProperties2(
                    sType: VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_2, pNext: list,
                    formatProperties: VkFormatProperties())
                vkGetPhysicalDeviceFormatProperties2(physical.handle, key.format, &properties)
            }
            count.pointee = list.drmFormatModifierCount
        }
        let copies =
            VK_FORMAT_FEATURE_TRANSFER_SRC_BIT.rawValue
            | VK_FORMAT_FEATURE_TRANSFER_DST_BIT.rawValue
        return listed.contains {
            $0.drmFormatModifier == key.modifier && $0.drmFormatModifierPlaneCount == 1
                && $0.drmFormatModifierTilingFeatures & copies == copies
        }
    }

    private static func makeImage(_ key: Key, on device: Device) throws -> Owned {
        try CallMemory.with { callMemory in
            var layout = VkSubresourceLayout()
            (layout.offset, layout.rowPitch) = (VkDeviceSize(key.offset), VkDeviceSize(key.pitch))
            let tiling = VkImageDrmFormatModifierExplicitCreateInfoEXT(
                sType: VK_STRUCTURE_TYPE_IMAGE_DRM_FORMAT_MODIFIER_EXPLICIT_CREATE_INFO_EXT,
                pNext: nil, drmFormatModifier: key.modifier, drmFormatModifierPlaneCount: 1,
                pPlaneLayouts: callMemory.one(layout))
            let external = VkExternalMemoryImageCreateInfo(
                sType: VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO,
                pNext: callMemory.link(tiling), handleTypes: handleType.rawValue)
            let info = VkImageCreateInfo(
                sType: VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO, pNext: callMemory.link(external),
                flags: 0, imageType: VK_IMAGE_TYPE_2D, format: key.format,
                extent: VkExtent3D(key.size), mipLevels: 1, arrayLayers: 1,
                samples: VK_SAMPLE_COUNT_1_BIT, tiling: VK_IMAGE_TILING_DRM_FORMAT_MODIFIER_EXT,
                usage: usage, sharingMode: VK_SHARING_MODE_EXCLUSIVE, queueFamilyIndexCount: 0,
                pQueueFamilyIndices: nil, initialLayout: VK_IMAGE_LAYOUT_UNDEFINED)
            return try Owned("a surface's image", on: device, info, vkCreateImage, vkDestroyImage)
        }
    }

    private static func importMemory(
        _ needs: VkMemoryRequirements, from descriptor: Int32, for image: Owned, on device: Device
    ) throws -> Owned {
        let ask: PFN_vkGetMemoryFdPropertiesKHR = device.function("vkGetMemoryFdPropertiesKHR")
        var properties = VkMemoryFdPropertiesKHR(
            sType: VK_STRUCTURE_TYPE_MEMORY_FD_PROPERTIES_KHR, pNext: nil, memoryTypeBits: 0)
        try ask(device.handle, handleType, descriptor, &properties).check("import a surface")
        var needs = needs
        needs.memoryTypeBits &= properties.memoryTypeBits
        return try CallMemory.with { callMemory in
            let dedicated = VkMemoryDedicatedAllocateInfo(
                sType: VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO, pNext: nil,
                image: image.handle, buffer: nil)
            // Vulkan takes the descriptor. Some drivers close it even when they fail, so it is
            // then left alone: a failure ends all sharing, and so loses only one.
            let source = VkImportMemoryFdInfoKHR(
                sType: VK_STRUCTURE_TYPE_IMPORT_MEMORY_FD_INFO_KHR,
                pNext: callMemory.link(dedicated), handleType: handleType,
                fd: fcntl(descriptor, F_DUPFD_CLOEXEC, 0))
            return try device.allocate(needs, for: .deviceOnly, chain: callMemory.link(source))
        }
    }
}
