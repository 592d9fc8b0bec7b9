import CHalationLibav
import HalationCore

/// Finds the encoder that an export's settings mean on this machine.
package struct EncoderSelection {
    /// An open encoder, and a warning if hardware was there and had to be given up.
    package typealias Outcome = (encoder: VideoEncoder, warning: HalationError?)

    private let target: VideoTarget
    private let settings: EncodingSettings
    private let threads: Int
    private let devices: VideoDevices
    private let sharing: FrameSharing?

    package init(
        _ target: VideoTarget, settings: EncodingSettings, threads: Int, devices: VideoDevices,
        sharing: FrameSharing?
    ) {
        (self.target, self.settings, self.threads) = (target, settings, threads)
        self.devices = devices
        // The host measures the light of each frame of a PQ film.
        self.sharing = target.transfer == .pq ? nil : sharing
    }

    package func open() throws -> Outcome {
        if let kind = try settings.encoder.named() { return (try open(named: kind), nil) }
        if settings.encoder == .vaapi {
            return (try vaapi(EncoderKind(requiring: "\(target.codec)_vaapi")), nil)
        }
        guard settings.encoder == .auto, suitsHardware else { return (try software(), nil) }
        return try best()
    }

    /// The software encoder, in place of hardware that has the given fault.
    package func fallBack(after fault: String) throws -> Outcome {
        let encoder = try software(because: fault)
        encoder.description.isFallback = true
        let message = "encoding in software with \(encoder.description.name), since \(fault)"
        return (encoder, HalationError(.fallback, message))
    }

    /// Whether hardware can honour all that was asked for. A CRF of 0 asks for no loss at all.
    private var suitsHardware: Bool {
        let pixels =
            settings.pixelFormat.map { av_get_pix_fmt($0.lowercased()) } ?? target.usualPixels
        return VideoCodec.accelerated.contains(target.codec) && pixels.semiPlanar != nil
            && settings.preset == nil && settings.profile == nil && settings.encoderOptions.isEmpty
            && settings.crf != 0
    }

    private func best() throws -> Outcome {
        var faults: [String] = []
        for address in devices.addresses {
            do {
                let kind = try EncoderKind(requiring: address.encoderName(for: target.codec))
                return (try open(kind, at: address), nil)
            } catch let error as HalationError {
                faults.append(error.message(about: address))
            }
        }
        guard faults.isEmpty else { return try fallBack(after: faults.joined(separator: "; ")) }
        return (try software(because: "there is no VA-API or NVENC device"), nil)
    }

    private func software(because reason: String? = nil) throws -> VideoEncoder {
        let encoder = try VideoEncoder(target, settings: settings, threads: threads)
        encoder.description.reason = reason
        return encoder
    }

    private func open(named kind: EncoderKind) throws -> VideoEncoder {
        guard kind.isHardware else {
            return try VideoEncoder(
                VideoEncoder.Recipe(kind: kind, target: target, settings: settings),
                threads: threads)
        }
        guard !kind.isVAAPI else { return try vaapi(kind) }
        // With its `gpu` option, NVENC chooses its own.
        let usesCUDA = kind.isNVENC && settings.encoderOptions["gpu"] == nil
        do {
            return try open(kind, at: usesCUDA ? devices.addresses.first { $0.node == nil } : nil)
        } catch let error as HalationError where !error.code.blamesInput {
            throw HalationError(.encoderUnavailable, error.message)
        }
    }

    /// The encoder on the first render node that passes the trial.
    private func vaapi(_ kind: EncoderKind) throws -> VideoEncoder {
        var faults: [String] = []
        for address in devices.addresses where address.node != nil {
            do {
                return try open(kind, at: address)
            } catch let error as HalationError where !error.code.blamesInput {
                faults.append(error.message(about: address))
            }
        }
        let cause = faults.isEmpty ? RenderNodes.absence : faults.joined(separator: "; ")
        throw HalationError(.encoderUnavailable, "VA-API cannot be used: \(cause)")
    }

    /// A hardware encoder, once one like it has passed its trial.
    private func open(_ kind: EncoderKind, at address: DeviceAddress?) throws -> VideoEncoder {
        try address?.node.map(RenderNodes.checkAccess)
        var sample = EncoderSample(kind, target: target, settings: settings)
        var recipe = VideoEncoder.Recipe(kind: kind, target: target, settings: settings)
        let finding = try devices.checker.prove(HardwareCheck(.encoder(address, sample)))
        if case .encoder(let tuning) = finding { (sample.tuning, recipe.tuning) = (tuning, tuning) }
        recipe.device = try address.map(devices.open)
        if let device = recipe.device, try recipe.format().pixels.isSemiPlanar {
            recipe.permit = sharing?.permit(for: sample, on: device)
        }
        return try VideoEncoder(recipe, threads: threads)
    }
}

extension HalationError {
    fileprivate func message(about address: DeviceAddress) -> String {
        message.hasPrefix("\(address)") ? message : "\(address): \(message)"
    }
}
