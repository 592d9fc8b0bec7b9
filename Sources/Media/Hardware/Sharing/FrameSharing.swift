import FoundationEssentials
import HalationCore

/// Keeps one export's frames on the GPU wherever that has been proven, until anything goes wrong.
package final class FrameSharing: Sendable {
    /// Frames that were shared may be wrong or lost. All later ones are copied.
    package struct Failure: Error {
        package let cause: Verdict
    }

    /// What an encoder may take without a copy through the host.
    struct Permit {
        let sharing: FrameSharing
        let sample: EncoderSample
        /// Nil if it takes no frames from the renderer.
        let exchange: (any FrameExchange)?
    }

    private struct State {
        var fault: Verdict?
        var warnings: [HalationError] = []
        /// Where the export's encoders are.
        var encoders: Set<DeviceAddress> = []
        var lentBytes = 0
        var downloadCount = 0
    }

    private let checker: any HardwareChecker
    private let makeExchange: @Sendable (_ forCUDA: Bool) -> (any FrameExchange)?
    private let made = Memo<Bool, (any FrameExchange)?>(capacity: 2)
    private let state = Guarded(State())

    package init(
        checker: any HardwareChecker,
        exchange: @escaping @Sendable (_ forCUDA: Bool) -> (any FrameExchange)?
    ) {
        (self.checker, makeExchange) = (checker, exchange)
    }

    /// Why it has stopped, if it has.
    package var fault: String? { state.current.fault?.detail }
    /// What is to be said of the paths that it has given up.
    package var warnings: [HalationError] { state.current.warnings }
    /// How many of the frames that decoders lent have had to come to the host after all.
    package var downloadCount: Int { state.current.downloadCount }

    func permit(for sample: EncoderSample, on device: any VideoDevice) -> Permit {
        state.withLock { _ = $0.encoders.insert(device.address) }
        let proof = exchange(with: device, forEncoding: true) {
            HardwareCheck(.rendererToEncoder(device.address, sample, vulkan: $0))
        }
        return Permit(sharing: self, sample: sample, exchange: proof?.exchange)
    }

    /// Nil where a clip's frames would only be downloaded later.
    func lender(of video: VideoInfo, at url: URL, on device: any VideoDevice) -> SurfaceLender? {
        // A container's crop is a view of host memory.
        guard video.crop == nil else { return nil }
        let proof = exchange(with: device, forEncoding: false) {
            HardwareCheck(
                .decoderToRenderer(device.address, kind: video.kind, vulkan: $0), clip: url)
        }
        let mayHandOn = device is VAAPIDevice && state.current.encoders.contains(device.address)
        guard proof != nil || mayHandOn else { return nil }
        return SurfaceLender(sharing: self, device: device, video: video, url: url, proof: proof)
    }

    private func exchange(
        with device: any VideoDevice, forEncoding: Bool, check: (_ vulkan: Int) -> HardwareCheck
    ) -> (exchange: any FrameExchange, check: HardwareCheck)? {
        let isCUDA = device is CUDADevice
        guard let exchange = made.value(for: isCUDA, orMake: { makeExchange(isCUDA) }),
            device.offer.obstacle(toSharingWith: exchange.gpu, forEncoding: forEncoding) == nil,
            case let check = check(exchange.gpu.index), passes(check)
        else { return nil }
        return (exchange, check)
    }

    /// Whether a path may be used. One that has failed its check is warned of.
    func passes(_ check: HardwareCheck) -> Bool {
        guard fault == nil else { return false }
        let verdict = checker.verdict(on: check)
        if verdict.outcome == .failed {
            let isDirect = if case .decoderToEncoder = check.path { true } else { false }
            warn(of: verdict, at: check.path.address, isDirect: isDirect)
        }
        return verdict.outcome == .passed
    }

    private func warn(of verdict: Verdict, at address: DeviceAddress?, isDirect: Bool = false) {
        let remedy =
            isDirect
            ? "not handing frames straight to the encoder" : "copying frames through memory"
        let place = address.map { "\($0): " } ?? ""
        let warning = HalationError(
            .fallback, "\(remedy), since \(place)\(verdict.detail)")
        state.withLock { if !$0.warnings.contains(warning) { $0.warnings.append(warning) } }
    }

    /// Runs work on shared frames, any error in which ends all sharing.
    package func guarding<Value>(
        at address: DeviceAddress? = nil, _ work: () throws -> Value
    ) throws -> Value {
        do {
            return try work()
        } catch let error where !(error is Failure) {
            let cause = Verdict.after(error)
            let isFirst = state.withLock { state in
                defer { state.fault = state.fault ?? cause }
                return state.fault == nil
            }
            if isFirst { warn(of: cause, at: address) }
            throw Failure(cause: cause)
        }
    }

    /// Throws unless a surface and a buffer hold the same picture, each as its own driver reads it.
    func audit(
        _ surface: CodecFrame, against buffer: any DeviceBuffer, for check: HardwareCheck
    )
        throws
    {
        let own = try Frame(format: buffer.format, resident: buffer).inMemory()
        let theirs = try surface.download(into: FramePool(capacity: 0).makeFrame(buffer.format))
        guard !own.hasSamples(of: theirs) else { return }
        let fault = "a shared frame differs from a copied one"
        checker.revoke(check, since: fault)
        throw Verdict.failed(fault)
    }

    /// Counts a decoded frame that stays on the GPU, unless that would be more than the limit.
    func reserve(_ byteCount: Int, within limit: Int) -> Bool {
        state.withLock { state in
            guard state.fault == nil, state.lentBytes + byteCount <= limit else { return false }
            state.lentBytes += byteCount
            return true
        }
    }

    func release(_ byteCount: Int) {
        state.withLock { $0.lentBytes -= byteCount }
    }

    func noteDownload() {
        state.withLock { $0.downloadCount += 1 }
    }
}
