import CHalationVulkan
import HalationCore

/// A frame in a Vulkan device's own memory. It is `Sendable` as any frame is: only its maker
/// writes to it.
final class ResidentBuffer: DeviceBuffer, @unchecked Sendable {
    let format: FrameFormat
    let exchange: VulkanExchange
    private let lease: Pool<Int, VulkanExchange.Allocation>.Lease

    var memory: Buffer { lease.item.buffer }

    init(
        format: FrameFormat, lease: Pool<Int, VulkanExchange.Allocation>.Lease,
        exchange: VulkanExchange
    ) {
        (self.format, self.lease, self.exchange) = (format, lease, exchange)
    }

    func buffer() -> (any DeviceBuffer)? { self }

    func download(into frame: Frame) throws {
        let staging = try exchange.stagingMemory(byteCount: format.byteCount)
        try run(using: [staging]) { commands in
            commands.copy(memory, to: staging.item.buffer, byteCount: format.byteCount)
            commands.barrier(from: .copying, to: .hostReading)
        }
        try staging.item.invalidate()
        frame.paste(Frame(format: format, base: staging.item.base, owner: staging), asTile: 0)
    }

    func paste(_ frame: Frame, at origin: SIMD2<Int>) throws {
        let regions = regions(of: frame.format, at: origin)
        var staging: HostBuffer?
        let source = try frame.buffer(on: exchange.device, staging: &staging)
        try run(using: [frame, source]) { commands in
            commands.borrowing(source) {
                vkCmdCopyBuffer(
                    commands.handle, source.handle, memory.handle, UInt32(regions.count), regions)
            }
        }
    }

    /// The runs of bytes that take a picture to a place in this one.
    private func regions(of part: FrameFormat, at origin: SIMD2<Int>) -> [VkBufferCopy] {
        guard part.size != format.size else {
            return [VkBufferCopy(srcOffset: 0, dstOffset: 0, size: VkDeviceSize(part.byteCount))]
        }
        var before = format
        before.size = Size(origin)
        return zip(part.layout, format.layout).enumerated().flatMap { plane, layouts in
            let (source, target) = layouts
            let skipped = before.size(ofPlane: plane).height * target.stride
            let start = target.offset + skipped + before.rowBytes(ofPlane: plane)
            let size = VkDeviceSize(part.rowBytes(ofPlane: plane))
            return (0..<source.rows).map { row in
                VkBufferCopy(
                    srcOffset: VkDeviceSize(source.offset + row * source.stride),
                    dstOffset: VkDeviceSize(start + row * target.stride), size: size)
            }
        }
    }

    func read(from surface: DMABufSurface) throws { try copy(.surfaceToBuffer, surface) }
    func write(to surface: DMABufSurface) throws { try copy(.bufferToSurface, surface) }

    private func copy(_ direction: Commands.Direction, _ surface: DMABufSurface) throws {
        let planes = try exchange.planes(of: surface, holding: format)
        try run(using: planes) { commands in
            for (index, layout) in format.layout.enumerated() {
                commands.copy(
                    direction, planes[index], size: format.size(ofPlane: index), buffer: memory,
                    layout: layout)
            }
        }
    }

    func mapping<Mapping: AnyObject>(_ make: (Int32, Int) throws -> Mapping) throws -> Mapping {
        try lease.item.mapping.withLock { known in
            let mapping = try known as? Mapping ?? make(memory.export(), memory.allocatedBytes)
            known = mapping
            return mapping
        }
    }

    private func run(using objects: [AnyObject], _ record: (Commands) -> Void) throws {
        try exchange.run(using: objects + [self]) { commands in
            commands.borrowing(memory) { record(commands) }
        }
    }
}

extension Frame {
    /// A buffer with its samples that a device can copy from: its own, if it is resident there, and
    /// else `staging`, which is made if need be.
    func buffer(on device: Device, staging: inout HostBuffer?) throws -> Buffer {
        if let own = try resident?.buffer() as? ResidentBuffer, own.exchange.device === device {
            return own.memory
        }
        let host = try staging ?? HostBuffer(on: device, byteCount: format.byteCount, for: .upload)
        staging = host
        try inMemory().copy(to: host.base)
        return host.buffer
    }
}
