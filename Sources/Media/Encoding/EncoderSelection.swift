import CHalationLibav
import FoundationEssentials
import HalationCore

/// Finds the encoder that an export's settings mean on this machine.
package struct EncoderSelection {
    /// An open encoder, and a warning if hardware was there and had to be given up.
    package typealias Outcome = (encoder: VideoEncoder, warning: HalationError?)

    private let target: VideoTarget
    private let settings: EncodingSettings
    private let threads: Int
    private let nodes: [String]

    package init(_ target: VideoTarget, settings: EncodingSettings, threads: Int, vaapiDevice: URL?)
    {
        self.target = target
        self.settings = settings
        self.threads = threads
        nodes = RenderNodes.paths(named: vaapiDevice)
    }

    package func open() throws -> Outcome {
        if let kind = try settings.encoder.named() {
            guard !kind.isVAAPI else { return (try vaapi(kind), nil) }
            return (try VideoEncoder(kind, for: target, settings: settings, threads: threads), nil)
        }
        if settings.encoder == .vaapi { return (try vaapi(hardware("vaapi")), nil) }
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
        func tryOut(_ open: () throws -> VideoEncoder) throws -> VideoEncoder? {
            do {
                return try open()
            } catch let error as HalationError {
                faults.append(error.message)
                return nil
            }
        }
        if !nodes.isEmpty, let encoder = try tryOut({ try vaapi(hardware("vaapi")) }) {
            return (encoder, nil)
        }
        if NVENC.hasDevice, let encoder = try tryOut({ try trial.pass(hardware("nvenc")) }) {
            return (encoder, nil)
        }
        guard faults.isEmpty else { return try fallBack(after: faults.joined(separator: "; ")) }
        return (try software(because: "there is no VA-API or NVENC device"), nil)
    }

    private func software(because reason: String? = nil) throws -> VideoEncoder {
        let encoder = try VideoEncoder(target, settings: settings, threads: threads)
        encoder.description.reason = reason
        return encoder
    }

    private var trial: EncoderTrial { EncoderTrial(target: target, settings: settings) }

    private func hardware(_ family: String) throws -> EncoderKind {
        let name = "\(target.codec)_\(family)"
        if let kind = EncoderKind(name) { return kind }
        throw HalationError(.encoderUnavailable, "this build of libavcodec has no \(name)")
    }

    /// The encoder on the first render node that passes the trial.
    private func vaapi(_ kind: EncoderKind) throws -> VideoEncoder {
        var faults: [String] = []
        for path in nodes {
            do {
                return try trial.pass(kind, on: VAAPIDevice(path: path))
            } catch let error as HalationError where !error.code.blamesInput {
                faults.append(
                    error.message.hasPrefix(path) ? error.message : "\(path): \(error.message)")
            }
        }
        let cause = faults.isEmpty ? RenderNodes.absence : faults.joined(separator: "; ")
        throw HalationError(.encoderUnavailable, "VA-API cannot be used: \(cause)")
    }
}
