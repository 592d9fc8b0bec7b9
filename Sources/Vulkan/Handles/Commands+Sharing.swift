import CHalationVulkan
import HalationCore

// Memory that another driver uses too is taken from it for each use, and given back.
extension Commands {
    enum Direction { case surfaceToBuffer, bufferToSurface }

    /// `VK_QUEUE_FAMILY_EXTERNAL` and `VK_QUEUE_FAMILY_FOREIGN_EXT`, which Swift cannot import.
    private static let (external, foreign) = (~UInt32(1), ~UInt32(2))
    private static let anyAccess =
        VK_ACCESS_MEMORY_READ_BIT.rawValue | VK_ACCESS_MEMORY_WRITE_BIT.rawValue
    private static let anyStage = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT.rawValue

    /// Records commands that use a buffer, which CUDA may have mapped.
    func borrowing(_ buffer: Buffer, _ body: () throws -> Void) rethrows {
        guard buffer.use == .exported else { return try body() }
        let own = device.families.count > 1 ? VK_QUEUE_FAMILY_IGNORED : queue.family
        func transferOwnership(from giver: UInt32, to taker: UInt32) {
            var barrier = VkBufferMemoryBarrier(
                sType: VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER, pNext: nil,
                srcAccessMask: giver == own ? Self.anyAccess : 0,
                dstAccessMask: taker == own ? Self.anyAccess : 0, srcQueueFamilyIndex: giver,
                dstQueueFamilyIndex: taker, buffer: buffer.handle, offset: 0, size: VK_WHOLE_SIZE)
            vkCmdPipelineBarrier(
                handle, Self.anyStage, Self.anyStage, 0, 0, nil, 1, &barrier, 0, nil)
        }
        transferOwnership(from: Self.external, to: own)
        try body()
        transferOwnership(from: own, to: Self.external)
    }

    /// Copies the top left corner of a surface's plane, which has this size.
    func copy(
        _ direction: Direction, _ plane: ImportedPlane, size: Size, buffer: Buffer,
        layout: PlaneLayout
    ) {
        var region = VkBufferImageCopy(whole: size, at: layout.offset)
        region.bufferRowLength = UInt32(layout.stride / plane.texelBytes)
        transferOwnership(plane, from: Self.foreign, to: queue.family)
        let general = VK_IMAGE_LAYOUT_GENERAL
        switch direction {
        case .surfaceToBuffer:
            vkCmdCopyImageToBuffer(handle, plane.handle, general, buffer.handle, 1, &region)
        case .bufferToSurface:
            vkCmdCopyBufferToImage(handle, buffer.handle, plane.handle, general, 1, &region)
        }
        transferOwnership(plane, from: queue.family, to: Self.foreign)
    }

    /// Any other layout would let the driver discard or rearrange what a decoder still refers to.
    private func transferOwnership(_ plane: ImportedPlane, from giver: UInt32, to taker: UInt32) {
        var barrier = VkImageMemoryBarrier(
            sType: VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER, pNext: nil,
            srcAccessMask: giver == queue.family ? Self.anyAccess : 0,
            dstAccessMask: taker == queue.family ? Self.anyAccess : 0,
            oldLayout: VK_IMAGE_LAYOUT_GENERAL, newLayout: VK_IMAGE_LAYOUT_GENERAL,
            srcQueueFamilyIndex: giver, dstQueueFamilyIndex: taker, image: plane.handle,
            subresourceRange: Image.whole)
        vkCmdPipelineBarrier(handle, Self.anyStage, Self.anyStage, 0, 0, nil, 0, nil, 1, &barrier)
    }
}
