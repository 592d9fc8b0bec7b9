import HalationCore

/// The buffers in which one job's frames stay on a device, and the copies to and from them.
final class VulkanExchange: FrameExchange {
    /// A buffer with its view from CUDA, which is costly to make and so is reused with it.
    typealias Allocation = (buffer: Buffer, mapping: Guarded<AnyObject?>)

    let device: Device
    let gpu: GPUIdentity
    let byteLimit: Int
    private let use: MemoryUse
    private let allocations = Pool<Int, Allocation>(capacity: 48)
    private let staging = Pool<Int, HostBuffer>(capacity: 4)
    private let copiers = Pool<Bool, (commands: Commands, fence: Fence)>(capacity: 16)
    private let imports = Memo<ImportedPlane.Key, ImportedPlane>(capacity: 192)

    init(on device: Device, forCUDA: Bool) {
        self.device = device
        gpu = device.physical.identity
        byteLimit = device.physical.localBytes / 4
        use = forCUDA && gpu.exportsMemory ? .exported : .deviceOnly
    }

    func makeBuffer(_ format: FrameFormat) throws -> any DeviceBuffer {
        try makeResidentBuffer(format)
    }

    func makeResidentBuffer(_ format: FrameFormat) throws -> ResidentBuffer {
        let lease = try allocations.lease(format.byteCount) {
            (try Buffer(on: device, byteCount: format.byteCount, for: use), Guarded(nil))
        }
        return ResidentBuffer(format: format, lease: lease, exchange: self)
    }

    /// Host memory that a copy on the device can reach.
    func stagingMemory(byteCount: Int) throws -> Pool<Int, HostBuffer>.Lease {
        try staging.lease(byteCount) {
            try HostBuffer(on: device, byteCount: byteCount, for: .readBack)
        }
    }

    func planes(of surface: DMABufSurface, holding format: FrameFormat) throws -> [ImportedPlane] {
        guard gpu.importsDMABuf, format.pixels.isSemiPlanar, surface.planes.count == 2,
            all(surface.size.sides .>= format.size.sides)
        else { throw HalationError(.deviceFailed, "a surface is not laid out as its picture is") }
        return try surface.planes.indices.map { index in
            let key = ImportedPlane.Key(plane: index, of: surface, pixels: format.pixels)
            return try imports.value(for: key) {
                try ImportedPlane(key, from: surface.planes[index].descriptor, on: device)
            }
        }
    }

    /// Runs some copies, and blocks until they are done. Not every copy engine knows the tilings
    /// of video, so they go to the compute queue.
    func run(using objects: [AnyObject], _ record: (Commands) -> Void) throws {
        let copier =
            try copiers.take(true)
            ?? (commands: Commands(on: device, queue: device.compute), fence: Fence(on: device))
        try copier.commands.run(signalling: copier.fence, using: objects, record)
        copiers.put(copier, for: true)
    }
}
