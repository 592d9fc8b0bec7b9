/// A picture in a GPU's memory, which the host reaches only by a copy.
package protocol DevicePicture: AnyObject, Sendable {
    /// Copies it into a frame of its own format.
    func download(into frame: Frame) throws

    /// The same picture where a renderer can read it, or nil if the way there is through the host.
    func buffer() throws -> (any DeviceBuffer)?
}

/// A renderer's memory for one frame, in the format's own layout. Each call blocks until the GPU
/// has done it. Only its maker writes to it, before handing it on.
package protocol DeviceBuffer: DevicePicture {
    var format: FrameFormat { get }

    /// Copies a frame of the same pixel format, from the host or the device, to a place that lies
    /// on a chroma sample.
    func paste(_ frame: Frame, at origin: SIMD2<Int>) throws

    func read(from surface: DMABufSurface) throws
    func write(to surface: DMABufSurface) throws

    /// Another API's view of the memory, which lasts as long as that does. `make` is called only
    /// once, with a descriptor that it then owns, and the size of the whole allocation.
    func mapping<Mapping: AnyObject>(
        _ make: (_ descriptor: Int32, _ byteCount: Int) throws -> Mapping
    ) throws -> Mapping
}

/// Where a renderer and the video engines of its GPU hand each other frames. It keeps memory for
/// reuse, and so lasts for one job.
package protocol FrameExchange: AnyObject, Sendable {
    var gpu: GPUIdentity { get }

    /// How much of the GPU's memory the frames that wait to be rendered may take.
    var byteLimit: Int { get }

    /// A buffer whose samples are yet to be written.
    func makeBuffer(_ format: FrameFormat) throws -> any DeviceBuffer
}

/// What tells a Vulkan device from the machine's others, and how it shares memory.
package struct GPUIdentity: Hashable, Sendable, Codable {
    /// The `N` of `--device vulkan:N`.
    package let index: Int
    /// CUDA gives the same GPU the same one.
    package let uuid: [UInt8]
    /// The device number of its render node, or 0 if it has none.
    package let renderNode: UInt64
    package let isNVIDIA: Bool
    package let importsDMABuf: Bool
    package let exportsMemory: Bool

    package init(
        index: Int, uuid: [UInt8], renderNode: UInt64, isNVIDIA: Bool, importsDMABuf: Bool,
        exportsMemory: Bool
    ) {
        (self.index, self.uuid, self.renderNode) = (index, uuid, renderNode)
        (self.isNVIDIA, self.importsDMABuf) = (isNVIDIA, importsDMABuf)
        self.exportsMemory = exportsMemory
    }
}

/// A video surface in NV12 or P010, as its driver describes it to other drivers.
package struct DMABufSurface {
    package struct Plane {
        /// It stays the exporter's.
        package let descriptor: Int32
        /// The DRM format modifier, which names the tiling.
        package let modifier: UInt64
        package let offset: Int
        package let pitch: Int

        package init(descriptor: Int32, modifier: UInt64, offset: Int, pitch: Int) {
            (self.descriptor, self.modifier) = (descriptor, modifier)
            (self.offset, self.pitch) = (offset, pitch)
        }
    }

    /// It may be larger than the picture.
    package let size: Size
    package let planes: [Plane]

    package init(size: Size, planes: [Plane]) {
        (self.size, self.planes) = (size, planes)
    }
}
