import CHalationLibav
import FoundationEssentials
import HalationCore

/// Hands one reader's surfaces on as frames that stay on the GPU.
final class SurfaceLender: Sendable {
    let sharing: FrameSharing
    let device: any VideoDevice
    let video: VideoInfo
    let url: URL
    /// Where its frames reach the renderer, and the check that has proven that, if they do.
    let proof: (exchange: any FrameExchange, check: HardwareCheck)?
    private let schedule = Guarded(AuditSchedule())

    init(
        sharing: FrameSharing, device: any VideoDevice, video: VideoInfo, url: URL,
        proof: (exchange: any FrameExchange, check: HardwareCheck)?
    ) {
        (self.sharing, self.device, self.video) = (sharing, device, video)
        (self.url, self.proof) = (url, proof)
    }

    /// Nil for a picture that must be downloaded: one of another shape than has been proven, or one
    /// too many, as when a clip plays backwards.
    func frame(of surface: CodecFrame, as format: FrameFormat) throws -> Frame? {
        guard format.size == video.format.size, format.pixels.isSemiPlanar,
            format.pixels.depth == video.format.pixels.depth,
            sharing.reserve(format.byteCount, within: proof?.exchange.byteLimit ?? 512 << 20)
        else { return nil }
        let picture = DecodedPicture(surface, as: format, from: self)
        // NVDEC's ring is too small to lend from, and CUDA's own memory cannot be exported.
        if device is CUDADevice { try picture.leaveDecoder() }
        return Frame(format: format, resident: picture)
    }

    fileprivate func copy(
        _ surface: CodecFrame, as format: FrameFormat
    ) throws -> (any DeviceBuffer)? {
        guard let (exchange, check) = proof else { return nil }
        return try sharing.guarding(at: device.address) {
            let buffer = try exchange.makeBuffer(format)
            let layout = try device.copy(surface, to: buffer)
            // Other frames wait for the verdict.
            try schedule.withLock { schedule in
                guard schedule.isDue(for: layout) else { return }
                try sharing.audit(surface, against: buffer, for: check)
                schedule.passed(layout)
            }
            return buffer
        }
    }
}

/// A decoder's surface, which is copied into a renderer's buffer only if one asks for it.
final class DecodedPicture: DevicePicture {
    let lender: SurfaceLender
    private let format: FrameFormat
    private let state: Guarded<(surface: CodecFrame?, buffer: (any DeviceBuffer)?)>

    /// Nil once it has gone back to its decoder.
    var surface: CodecFrame? { state.current.surface }

    fileprivate init(_ surface: CodecFrame, as format: FrameFormat, from lender: SurfaceLender) {
        (self.format, self.lender) = (format, lender)
        state = Guarded((surface, nil))
    }

    deinit {
        lender.sharing.release(format.byteCount)
    }

    fileprivate func leaveDecoder() throws {
        if try buffer() != nil { state.withLock { $0.surface = nil } }
    }

    func buffer() throws -> (any DeviceBuffer)? {
        try state.withLock { state in
            if state.buffer == nil, let surface = state.surface {
                state.buffer = try lender.copy(surface, as: format)
            }
            return state.buffer
        }
    }

    func download(into frame: Frame) throws {
        lender.sharing.noteDownload()
        let (surface, buffer) = state.current
        try lender.sharing.guarding(at: lender.device.address) {
            if try surface?.download(into: frame) == nil { try buffer?.download(into: frame) }
        }
    }
}
