import CHalationCUDA
import CHalationLibav
import Glibc
import HalationCore

/// An NVIDIA GPU, with the one CUDA context in which all its decoders and encoders work.
final class CUDADevice: VideoDevice {
    let address: DeviceAddress
    let context: SharedBuffer
    let offer: DeviceOffer
    let surfacePixels = AV_PIX_FMT_CUDA
    let pools = SurfacePool.Store(capacity: 4)
    private let cuda: CUDA

    /// Opens the GPU with that UUID, or else the first.
    init(uuid wanted: [UInt8]?) throws {
        LibavLog.install()
        cuda = try CUDA()
        let gpus = try cuda.gpus()
        guard !gpus.isEmpty else { throw HalationError(.deviceUnavailable, "CUDA has no GPU") }
        let ordinal = gpus.firstIndex { $0.uuid == wanted } ?? 0
        var handle: UnsafeMutablePointer<AVBufferRef>?
        try attempt(.deviceUnavailable, "start CUDA") {
            av_hwdevice_ctx_create(&handle, AV_HWDEVICE_TYPE_CUDA, "\(ordinal)", nil, 0)
        }
        context = try SharedBuffer(owning: handle)
        address = .cuda(uuid: wanted)
        // Which of these the GPU has shows only when one is opened.
        let encoders = VideoCodec.accelerated.compactMap { codec in
            EncoderKind("\(codec)_nvenc").map { ($0.name, codec.hardwareDepths) }
        }
        offer = DeviceOffer(
            driver: "\(gpus[ordinal].name), \(cuda.version)", gpu: .uuid(gpus[ordinal].uuid),
            decoders: VideoCodec.accelerated.map(\.name),
            encoders: Dictionary(uniqueKeysWithValues: encoders))
    }

    func prepare(_ decoder: Codec) {
        // NVDEC has a ring of at most 32 surfaces, and a reader holds this many of them.
        decoder.handle.pointee.extra_hw_frames = 4
        halation_skip_decoder_copy(decoder.handle)
    }

    func upload(_ picture: CodecFrame, to surface: CodecFrame) throws {
        try attempt(.encoderFailed, "upload a frame") {
            av_hwframe_transfer_data(surface.handle, picture.handle, 0)
        }
    }

    func copy(_ surface: CodecFrame, to buffer: any DeviceBuffer) throws -> SurfaceLayout {
        try copy(between: surface, and: buffer, isToBuffer: true)
    }

    func copy(_ buffer: any DeviceBuffer, to surface: CodecFrame) throws -> SurfaceLayout {
        try copy(between: surface, and: buffer, isToBuffer: false)
    }

    /// Vulkan knows nothing of CUDA's stream, so the copy is waited for.
    private func copy(
        between surface: CodecFrame, and buffer: any DeviceBuffer, isToBuffer: Bool
    ) throws -> SurfaceLayout {
        let frames = try SharedBuffer(owning: av_buffer_ref(surface.handle.pointee.hw_frames_ctx))
        let mapped = try view(of: buffer, among: frames).surface
        defer { withExtendedLifetime(mapped) {} }
        let (source, target) = isToBuffer ? (surface, mapped) : (mapped, surface)
        try attempt(.deviceFailed, "copy a frame") {
            av_hwframe_transfer_data(target.handle, source.handle, 0)
        }
        try withContext { try cuda.check(cuda.calls.synchronize(nil), "copy a frame") }
        return [UInt64(surface.handle.pointee.linesize.0)]
    }

    /// A buffer as a surface like those of `frames`, with no copy, and what keeps its address.
    func view(
        of buffer: any DeviceBuffer, among frames: SharedBuffer
    ) throws -> (surface: CodecFrame, mapping: AnyObject) {
        let mapping = try buffer.mapping { try Mapping($0, byteCount: $1, on: self) }
        // These are addresses on the GPU, which the host only hands on.
        let base = try allocated(UnsafeMutableRawPointer(bitPattern: UInt(mapping.address)))
        let surface = try CodecFrame(
            sharing: Frame(format: buffer.format, base: base, owner: buffer))
        surface.handle.pointee.format = surfacePixels.rawValue
        surface.handle.pointee.hw_frames_ctx = try frames.newReference()
        return (surface, mapping)
    }

    private func withContext(_ body: () throws -> Void) throws {
        // It is the first member of `AVCUDADeviceContext`, whose header needs CUDA's SDK.
        var current = context.contents(as: AVHWDeviceContext.self).pointee.hwctx
            .load(as: UnsafeMutableRawPointer?.self)
        try cuda.check(cuda.calls.push(current), "use CUDA")
        defer { _ = cuda.calls.pop(&current) }
        try body()
    }

    /// Memory that Vulkan has exported, at an address of CUDA's.
    private final class Mapping {
        private(set) var address: UInt64 = 0
        private var memory: UnsafeMutableRawPointer?
        private let device: CUDADevice

        init(_ descriptor: Int32, byteCount: Int, on device: CUDADevice) throws {
            self.device = device
            var description = HalationCUDAMemory()
            (description.type, description.flags) = (
                HALATION_CUDA_OPAQUE_FD, HALATION_CUDA_DEDICATED
            )
            (description.handle.descriptor, description.size) = (descriptor, UInt64(byteCount))
            var range = HalationCUDARange()
            range.size = description.size
            let cuda = device.cuda
            // CUDA owns the descriptor once it has imported it.
            defer { if memory == nil { close(descriptor) } }
            try device.withContext {
                try cuda.check(cuda.calls.importMemory(&memory, &description), "import memory")
                try cuda.check(cuda.calls.mapMemory(&address, memory, &range), "map memory")
            }
        }

        deinit {
            let (calls, address, memory) = (device.cuda.calls, address, memory)
            try? device.withContext {
                if address != 0 { _ = calls.unmapMemory(address) }
                if memory != nil { _ = calls.destroyMemory(memory) }
            }
        }
    }
}
