import CHalationVulkan
import HalationCore
import HalationPasses

/// Makes the buffers that outlast a plan. They stay on the device, unless the host asks for one.
final class KeptImages: Sendable {
    fileprivate struct Key: Equatable {
        let size: Size
        let isFloat: Bool
    }

    private let device: Device
    private let budget: MemoryBudget
    private let pool = Pool<Key, Image>(capacity: 8)

    init(on device: Device, budget: MemoryBudget) {
        (self.device, self.budget) = (device, budget)
    }

    /// An image for each pass that a plan keeps or is given, by the pass's index.
    func images(for plan: FramePlan) throws -> [Int: KeptImage] {
        try plan.passes.enumerated().reduce(into: [:]) { images, entry in
            let (index, pass) = entry
            if let given = pass.given {
                images[index] = try image(holding: given)
            } else if plan.kept.contains(index) {
                images[index] = try image(Key(size: pass.size, isFloat: pass.isFloat))
            }
        }
    }

    private func image(_ key: Key) throws -> KeptImage {
        let lease = try pool.lease(key) {
            try Image(key.isFloat ? .floats : .buffer, size: key.size, on: device)
        }
        return KeptImage(lease, on: device, budget: budget)
    }

    private func image(holding buffer: any PassBuffer) throws -> KeptImage {
        if let own = buffer as? KeptImage, own.device === device { return own }
        let texels = try buffer.texels()
        return try texels.deviceCopy.withLock { copy in
            if let own = copy as? KeptImage, own.device === device { return own }
            let fresh = try image(Key(size: texels.size, isFloat: texels.isFloat))
            try fresh.upload(texels)
            copy = fresh
            return fresh
        }
    }
}

/// A pass's buffer that stays on the device. It is `Sendable` since one pass writes it, and has
/// finished before anything else is given it.
final class KeptImage: PassBuffer, @unchecked Sendable {
    let serial = Texels.makeSerial()
    fileprivate let device: Device
    private let lease: Pool<KeptImages.Key, Image>.Lease
    private let budget: MemoryBudget

    fileprivate init(
        _ lease: Pool<KeptImages.Key, Image>.Lease, on device: Device, budget: MemoryBudget
    ) {
        (self.lease, self.device, self.budget) = (lease, device, budget)
        budget.keep(byteCount)
    }

    deinit {
        budget.release(byteCount)
    }

    var image: Image { lease.item }
    var size: Size { image.size }
    private var byteCount: Int { size.imageBytes(isFloat: image.kind == .floats) }

    func texels() throws -> Texels {
        let texels = try Texels(size: size, isFloat: image.kind == .floats)
        let host = try HostBuffer(on: device, byteCount: texels.bytes.count, for: .readBack)
        try run(using: host) { commands in
            var region = region(for: texels)
            commands.transition(image, from: Self.general, to: Self.copySource)
            vkCmdCopyImageToBuffer(
                commands.handle, image.handle, Self.copySource.0, host.buffer.handle, 1, &region)
            commands.transition(image, from: Self.copySource, to: Self.general)
            commands.barrier(from: .copying, to: .hostReading)
        }
        try host.invalidate()
        // What lies between the rows is to stay clear.
        for offset in stride(from: 0, to: texels.bytes.count, by: texels.stride) {
            (texels.base + offset).copyMemory(
                from: host.base + offset, byteCount: size.width * texels.texelBytes)
        }
        return texels
    }

    fileprivate func upload(_ texels: Texels) throws {
        let host = try HostBuffer(on: device, byteCount: texels.bytes.count, for: .upload)
        host.base.copyMemory(from: texels.base, byteCount: texels.bytes.count)
        try run(using: host) { commands in
            var region = region(for: texels)
            commands.transition(
                image, from: (VK_IMAGE_LAYOUT_UNDEFINED, .shading), to: Self.copyTarget)
            vkCmdCopyBufferToImage(
                commands.handle, host.buffer.handle, image.handle, Self.copyTarget.0, 1, &region)
            commands.transition(image, from: Self.copyTarget, to: Self.general)
        }
    }

    private static let general = (VK_IMAGE_LAYOUT_GENERAL, Commands.Access.shading)
    private static let copyTarget = (VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, Commands.Access.copying)
    private static let copySource = (
        VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
        Commands.Access(
            stage: VK_PIPELINE_STAGE_TRANSFER_BIT, mask: VK_ACCESS_TRANSFER_READ_BIT.rawValue)
    )

    private func region(for texels: Texels) -> VkBufferImageCopy {
        var region = VkBufferImageCopy(whole: size, at: 0)
        region.bufferRowLength = UInt32(texels.stride / texels.texelBytes)
        return region
    }

    /// The image belongs to the compute queue's family, so its copies run there.
    private func run(using host: HostBuffer, _ record: (Commands) -> Void) throws {
        let commands = try Commands(on: device, queue: device.compute)
        try commands.run(signalling: Fence(on: device), using: [self, host], record)
    }
}
