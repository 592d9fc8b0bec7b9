import CHalationLibav
import HalationCore

/// Why a device did not decode a stream, which software may still do.
enum HardwareFault: Error {
    /// It lacks the stream's codec, profile or size.
    case refused
    case failed(String)
}

/// The VA-API devices that one job decodes on, which are opened when a clip first wants one.
final class HardwareDecoding: Sendable {
    private typealias Candidate = (device: VAAPIDevice, codecs: [VideoCodec])

    /// Whether VA-API was asked for by name.
    let isRequired: Bool
    private let nodes: [String]
    private let opened = Guarded<(candidates: [Candidate], faults: [String])?>(nil)

    init(nodes: [String], isRequired: Bool) {
        self.nodes = nodes
        self.isRequired = isRequired
    }

    /// The first device that lists a video's codec. Whether it takes the stream shows only later.
    func device(for video: VideoInfo) throws -> VAAPIDevice? {
        // These codecs define each decoded sample, so hardware and software give the same frames.
        let codec = VideoCodec.accelerated.first { $0.name == video.codec }
        let pixels = video.format.pixels
        let isSuited = pixels.libav.semiPlanar != nil && codec != nil
        guard isSuited || isRequired else { return nil }
        let (candidates, faults) = devices
        if isRequired, candidates.isEmpty {
            let cause = faults.isEmpty ? RenderNodes.absence : faults.joined(separator: "; ")
            throw HalationError(.deviceUnavailable, "VA-API cannot decode: \(cause)")
        }
        return candidates.first { isSuited && $0.codecs.contains { $0 == codec } }?.device
    }

    /// What the drivers of the devices call themselves.
    var drivers: [String] { devices.candidates.map(\.device.driver) }

    private var devices: (candidates: [Candidate], faults: [String]) {
        opened.withLock { opened in
            let result = opened ?? open()
            opened = result
            return result
        }
    }

    private func open() -> (candidates: [Candidate], faults: [String]) {
        var (candidates, faults) = ([Candidate](), [String]())
        for path in nodes {
            do throws(HalationError) {
                let device = try VAAPIDevice(path: path)
                candidates.append((device, device.decoders))
            } catch {
                faults.append("\(path): \(error.message)")
            }
        }
        return (candidates, faults)
    }
}

extension CodecFrame {
    /// The layout that a picture has on its device, if it is on one.
    var surfacePixels: AVPixelFormat? {
        guard let frames = handle.pointee.hw_frames_ctx?.pointee.data else { return nil }
        return UnsafeRawPointer(frames).assumingMemoryBound(to: AVHWFramesContext.self).pointee
            .sw_format
    }

    /// Copies a picture from its device, once that has finished it.
    func download(into frame: Frame) throws -> Frame {
        let target = try CodecFrame(sharing: frame)
        let (status, complaint) = LibavLog.listen {
            av_hwframe_transfer_data(target.handle, handle, 0)
        }
        guard status >= 0 else { throw HardwareFault.failed(complaint ?? status.statusText) }
        return frame
    }
}

extension DecodingSettings {
    /// Whether VA-API may decode, or has been asked to.
    package var usesHardware: Bool {
        hardware.map { $0.isRequired || !$0.drivers.isEmpty } ?? false
    }

    /// What may decode. Hardware should give the frames that software does, but drivers have
    /// faults.
    package var identity: String {
        let drivers = (hardware?.drivers ?? []).joined(separator: ", ")
        return usesHardware ? "VA-API (\(drivers))" : DecoderChoice.software.name
    }

    /// Refuses a video that would find none of the devices that were asked for.
    package func check(_ video: VideoInfo) throws {
        if hardware?.isRequired == true { _ = try hardware?.device(for: video) }
    }
}
