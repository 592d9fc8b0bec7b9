import FoundationEssentials
import HalationCore

/// Tries all that the machine's video hardware offers, with speeds.
package struct VideoSurvey {
    /// Answers a check, which has this name in a report.
    package typealias Ask = (_ name: String, HardwareCheck) throws -> Verdict

    private let ask: Ask
    private let skip: (_ name: String, _ cause: String) -> Void
    /// The Vulkan devices that draw rightly.
    private let gpus: [GPUIdentity]
    /// Where the clips for decoders are written.
    private let folder: URL

    package init(
        sharingWith gpus: [GPUIdentity], in folder: URL, ask: @escaping Ask,
        skip: @escaping (String, String) -> Void
    ) {
        (self.gpus, self.folder, self.ask, self.skip) = (gpus, folder, ask, skip)
    }

    package func run(on devices: VideoDevices) throws {
        let addresses = devices.addresses
        if addresses.allSatisfy({ $0.node == nil }) { skip("VA-API", RenderNodes.absence) }
        if !CUDA.isRunning { skip("CUDA", CUDA.absence) }
        for address in addresses {
            if case .device(let offer) = try ask("\(address)", .init(.device(address))).finding {
                try run(at: address, offer: offer)
            }
        }
    }

    private func run(at address: DeviceAddress, offer: DeviceOffer) throws {
        let (readers, writers) = (
            partners(of: offer, at: address, forEncoding: false),
            partners(of: offer, at: address, forEncoding: true)
        )
        for (codec, depth) in Self.formats {
            let what = "\(codec), \(depth) bits"
            let sample = try encode(codec, depth: depth, at: address, offer: offer)
            for gpu in writers {
                guard let sample else { continue }
                _ = try ask(
                    "\(address) encodes \(what), shared from vulkan:\(gpu)",
                    HardwareCheck(.rendererToEncoder(address, sample, vulkan: gpu)))
            }
            guard offer.decoders.contains(codec.name), let clip = try clip(of: codec, depth: depth)
            else { continue }
            func decode(_ end: String, _ path: HardwareCheck.Path) throws -> Verdict {
                try ask("\(address) decodes \(what)\(end)", HardwareCheck(path, clip: clip))
            }
            guard try decode("", .decoder(address, kind: what)).outcome == .passed else { continue }
            for gpu in readers {
                _ = try decode(
                    ", shared to vulkan:\(gpu)",
                    .decoderToRenderer(address, kind: what, vulkan: gpu))
            }
            if let sample, address.node != nil {
                _ = try decode(", into its encoder", .decoderToEncoder(address, kind: what, sample))
            }
        }
    }

    private static let formats = VideoCodec.accelerated.flatMap { codec in
        codec.hardwareDepths.map { (codec, $0) }
    }

    /// The indices of the Vulkan devices that it could share frames with.
    private func partners(
        of offer: DeviceOffer, at address: DeviceAddress, forEncoding: Bool
    ) -> [Int] {
        gpus.compactMap { gpu in
            guard let cause = offer.obstacle(toSharingWith: gpu, forEncoding: forEncoding) else {
                return gpu.index
            }
            skip("\(address) shares \(forEncoding ? "from" : "to") vulkan:\(gpu.index)", cause)
            return nil
        }
    }

    /// How its encoder of a codec is opened, if it has one that passes.
    private func encode(
        _ codec: VideoCodec, depth: Int, at address: DeviceAddress, offer: DeviceOffer
    ) throws -> EncoderSample? {
        let name = address.encoderName(for: codec)
        guard offer.encoders[name]?.contains(depth) == true, let kind = EncoderKind(name) else {
            return nil
        }
        var sample = EncoderSample(kind, size: HardwareCheck.timedSize, depth: depth)
        let verdict = try ask(
            "\(address) encodes \(codec), \(depth) bits", HardwareCheck(.encoder(address, sample)))
        guard case .encoder(let tuning) = verdict.finding else { return nil }
        sample.tuning = tuning
        return sample
    }

    /// A moving chart from a software encoder, if there is one for the codec.
    private func clip(of codec: VideoCodec, depth: Int) throws -> URL? {
        let url = folder.appending(path: "\(codec)-\(depth).mkv")
        guard let kind = try? EncoderKind(software: codec) else { return nil }
        guard !url.exists else { return url }
        let sample = EncoderSample(kind, size: HardwareCheck.timedSize, depth: depth)
        let encoder = try VideoEncoder(sample.recipe(on: nil), threads: Machine.processorCount)
        let muxer = try Muxer("matroska", at: "file:\(url.path)")
        try muxer.add(.video, from: encoder.codec)
        try muxer.start()
        let packets =
            try (0..<8).flatMap { try encoder.encode(.chart(encoder.format, step: $0)) }
            + encoder.finish()
        for packet in packets { try muxer.write(packet, to: .video) }
        try muxer.finish()
        return url
    }
}
