import HalationCore

/// Answers the checks of video hardware in this process, by the code that an export would run.
package final class VideoTrials {
    /// Lets a trial use the very path that it is to prove.
    private struct Trusting: HardwareChecker {
        func verdict(on check: HardwareCheck) -> Verdict { .passed("") }
        func revoke(_ check: HardwareCheck, since fault: String) {}
    }

    private let check: HardwareCheck
    private let devices = VideoDevices(vaapiDevice: nil, checker: Trusting()) { nil }
    /// It stays open, and its driver loaded, for as long as this lasts.
    private var opened: (any VideoDevice)?

    package init(_ check: HardwareCheck) {
        self.check = check
    }

    /// `exchange` opens the Vulkan device with an index.
    package func run(exchange: (Int) throws -> (any FrameExchange)?) throws -> Verdict {
        switch check.path {
        case .vulkanDevices, .renderer:
            throw Verdict.absent("it is no video hardware")
        case .device(let address):
            let offer = try open(address).offer
            return .passed(offer.driver, finding: .device(offer))
        case .decoder(let address, _):
            return try DecoderTrial(check).pass(
                on: open(address), as: check
            ) { $0 }
        case .encoder(let address, let sample):
            return try EncoderTrial(recipe: sample.recipe(on: address.map(open))).tune(as: check)
        case .decoderToRenderer(let address, _, let vulkan):
            return try decode(on: open(address), with: sharing(exchange(vulkan)))
        case .rendererToEncoder(let address, let sample, let vulkan):
            return try encode(sample, on: open(address), with: sharing(exchange(vulkan)))
        case .decoderToEncoder(let address, _, let sample):
            return try handOver(to: sample, on: open(address))
        }
    }

    private func open(_ address: DeviceAddress) throws -> any VideoDevice {
        let device = try devices.open(address)
        opened = device
        return device
    }

    private func sharing(_ exchange: (any FrameExchange)?) -> FrameSharing {
        FrameSharing(checker: devices.checker) { _ in exchange }
    }

    private func decode(on device: any VideoDevice, with sharing: FrameSharing) throws -> Verdict {
        let trial = try DecoderTrial(check)
        let lender = sharing.lender(of: trial.video, at: trial.url, on: device)
        return try trial.pass(on: device, lender: lender, as: check) { frame in
            guard let buffer = try frame.resident?.buffer() else {
                throw Verdict.absent("its frames cannot be shared", reach: .clip)
            }
            return Frame(format: frame.format, resident: buffer)
        }
    }

    private func encode(
        _ sample: EncoderSample, on device: any VideoDevice, with sharing: FrameSharing
    ) throws -> Verdict {
        var trial = EncoderTrial(recipe: try sample.recipe(on: device))
        let permit = sharing.permit(for: sample, on: device)
        trial.recipe.permit = permit
        func resident(_ frame: Frame) throws -> Frame {
            guard let buffer = try permit.exchange?.makeBuffer(frame.format) else {
                throw Verdict.absent("its frames cannot be shared")
            }
            try buffer.paste(frame, at: .zero)
            return Frame(format: frame.format, resident: buffer)
        }
        // Back to back on the same surface, so that a late write or a stale cache shows.
        let format = try trial.recipe.format()
        let feed = try SurfaceFeed(format, on: device, permit: permit)
        for seed in 1...8 {
            let noise = try Frame.noise(in: format, seed: seed)
            let found = try feed.surface(showing: resident(noise), audits: false)?
                .download(into: FramePool(capacity: 0).makeFrame(format))
            guard found?.hasSamples(of: noise) == true else {
                throw Verdict.failed("its surfaces do not hold what Vulkan wrote to them")
            }
        }
        return try trial.pass(as: check, prepare: resident)
    }

    /// A decoder's surfaces may be larger than an encoder's own, and tiled in another way.
    private func handOver(to sample: EncoderSample, on device: any VideoDevice) throws -> Verdict {
        let (source, sharing) = (try DecoderTrial(check), sharing(nil))
        var trial = EncoderTrial(recipe: try sample.recipe(on: device))
        trial.recipe.permit = sharing.permit(for: sample, on: device)
        let lender = sharing.lender(of: source.video, at: source.url, on: device)
        let frames = try source.frames(on: device, lender: lender)
        let direct = try trial.encode(frames)
        guard direct.transfer == .shared else { throw HardwareFault.unsuited }
        let copied = try trial.encode(frames.map { try $0.inMemory() })
        // The rows that pad a picture differ between the two, and an encoder codes those too.
        let qualities = [direct, copied].map { result in
            zip(result.frames ?? [], source.expected).map { $0.minPSNR(against: $1.frame) }.min()
        }
        guard qualities[0] ?? 0 >= min(qualities[1] ?? 0, 50) - 3 else {
            throw Verdict.failed("its encoder misreads its decoder's surfaces")
        }
        return .passed(try "as good as copies" + trial.speed(with: frames, as: check))
    }
}
