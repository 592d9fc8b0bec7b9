import CHalationLibav
import HalationCore

/// Makes the surfaces from which one encoder reads.
final class SurfaceFeed {
    let pool: SurfacePool
    private let format: FrameFormat
    private let device: any VideoDevice
    private let permit: FrameSharing.Permit?
    /// NVENC knows memory by its address for as long as it is open, so no other may get that.
    private var registered: [ObjectIdentifier: AnyObject] = [:]
    /// Whether it may take the surfaces of each kind of clip as they are.
    private var takenKinds: [String: Bool] = [:]
    private var schedule = AuditSchedule()

    /// What libavcodec's NVENC has room for.
    private static let registrationLimit = 64

    init(_ format: FrameFormat, on device: any VideoDevice, permit: FrameSharing.Permit?) throws {
        (self.format, self.device, self.permit) = (format, device, permit)
        pool = try SurfacePool.holding(format, on: device)
    }

    func upload(_ picture: CodecFrame) throws -> CodecFrame {
        let surface = try pool.makeSurface()
        try device.upload(picture, to: surface)
        surface.handle.pointee.pts = picture.handle.pointee.pts
        return surface
    }

    /// A surface with a resident frame's picture, or nil if that must go through the host. If it
    /// `audits`, or one is due, it compares the two.
    func surface(showing frame: Frame, audits: Bool) throws -> CodecFrame? {
        guard let permit, let resident = frame.resident, permit.sharing.fault == nil,
            frame.format.pixels == format.pixels, frame.format.size == format.size
        else { return nil }
        let decoded = resident as? DecodedPicture
        guard decoded.map({ $0.lender.device === device }) ?? true else { return nil }
        if let decoded, let surface = decoded.surface, takesSurfaces(of: decoded.lender, permit) {
            return try CodecFrame(showing: surface)
        }
        guard let exchange = permit.exchange, let buffer = try resident.buffer() else { return nil }
        return try permit.sharing.guarding(at: device.address) {
            let (surface, layout) = try surface(holding: buffer)
            if schedule.isDue(for: layout) || audits {
                let path = HardwareCheck.Path.rendererToEncoder(
                    device.address, permit.sample, vulkan: exchange.gpu.index)
                try permit.sharing.audit(surface, against: buffer, for: HardwareCheck(path))
                schedule.passed(layout)
            }
            return surface
        }
    }

    private func takesSurfaces(of lender: SurfaceLender, _ permit: FrameSharing.Permit) -> Bool {
        let kind = lender.video.kind
        let path = HardwareCheck.Path.decoderToEncoder(device.address, kind: kind, permit.sample)
        let isTaken =
            takenKinds[kind] ?? permit.sharing.passes(HardwareCheck(path, clip: lender.url))
        takenKinds[kind] = isTaken
        return isTaken
    }

    /// NVENC reads a buffer where it lies. VA-API's encoders read only their driver's own surfaces.
    private func surface(holding buffer: any DeviceBuffer) throws -> (CodecFrame, SurfaceLayout) {
        if let (view, mapping) = try (device as? CUDADevice)?.view(of: buffer, among: pool.context)
        {
            let id = ObjectIdentifier(mapping)
            if registered.count < Self.registrationLimit { registered[id] = mapping }
            if registered[id] != nil { return (view, []) }
        }
        let surface = try pool.makeSurface()
        return (surface, try device.copy(buffer, to: surface))
    }
}
