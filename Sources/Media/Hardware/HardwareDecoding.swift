import CHalationLibav
import FoundationEssentials
import HalationCore

/// Why a device did not decode a stream, which software may still do.
enum HardwareFault: Error {
    /// It lacks the stream's codec, profile or size.
    case refused
    /// The stream needs deinterlacing or a crop that is done only in software.
    case unsuited
    case failed(String)
}

/// The devices that one job decodes on, which are opened when a clip first wants one.
final class HardwareDecoding: Sendable {
    private struct Survey {
        var offers: [(address: DeviceAddress, offer: DeviceOffer)] = []
        var faults: [(address: DeviceAddress, error: HalationError)] = []
    }

    private let choice: DecoderChoice
    private let devices: VideoDevices
    private let surveyed = Guarded<Survey?>(nil)
    /// They stay open, and keep their surfaces, from one clip to the next.
    private let opened = Guarded<[DeviceAddress: any VideoDevice]>([:])

    /// Whether a kind of hardware was asked for by name.
    var isRequired: Bool { choice != .auto }

    init(_ choice: DecoderChoice, devices: VideoDevices) {
        (self.choice, self.devices) = (choice, devices)
    }

    /// Throws if hardware was asked for by name, and there is none.
    func checkPresence() throws {
        guard isRequired, survey.offers.isEmpty else { return }
        let faults = survey.faults.map { "\($0): \($1.message)" }
        let absence = choice == .nvdec ? CUDA.absence : RenderNodes.absence
        throw HalationError(
            .deviceUnavailable,
            "\(choice.title) cannot decode: "
                + (faults.isEmpty ? absence : faults.joined(separator: "; ")))
    }

    /// The first device that has decoded a clip like this one as software does, and what is to be
    /// said of those that were given up.
    func device(
        for video: VideoInfo, at url: URL
    ) throws -> (device: (any VideoDevice)?, faults: [String]) {
        try checkPresence()
        // These codecs define each decoded sample, so hardware and software give the same frames.
        let isSuited =
            VideoCodec.accelerated.contains { $0.name == video.codec } && video.fieldOrder == nil
            && video.format.pixels.libav.semiPlanar != nil
        // A node with no driver is common, and one whose driver crashes is not.
        var faults = (isSuited ? survey.faults : []).filter { $1.code == .deviceFailed }
            .map { "\($0): \($1.message)" }
        for (address, offer) in isSuited ? survey.offers : []
        where offer.decoders.contains(video.codec) && address.takes(video.format.size) {
            let verdict = devices.checker.verdict(
                on: HardwareCheck(.decoder(address, kind: video.kind), clip: url))
            do {
                if verdict.outcome == .absent { continue }
                try verdict.require()
                return (try open(address), faults)
            } catch let error as HalationError {
                faults.append("\(address): \(error.message)")
            }
        }
        guard isRequired, faults.isEmpty else { return (nil, faults) }
        return (nil, ["no \(choice.title) device takes \(video.codec) in \(video.pixelFormat)"])
    }

    /// Each kind of hardware that may decode, with what its drivers call themselves.
    var drivers: [String] {
        survey.offers.map { "\($0.decoder.title) (\($1.driver))" }
    }

    private func open(_ address: DeviceAddress) throws -> any VideoDevice {
        let device = try devices.open(address)
        opened.withLock { $0[address] = device }
        return device
    }

    private var survey: Survey {
        surveyed.withLock { known in
            var survey = known ?? Survey()
            for address in known == nil ? devices.addresses : []
            where !isRequired || address.decoder == choice {
                do {
                    survey.offers.append((address, try devices.offer(at: address)))
                } catch {
                    let fault = error as? HalationError
                    survey.faults.append((address, fault ?? .init(.deviceFailed, "\(error)")))
                }
            }
            known = survey
            return survey
        }
    }
}

extension DeviceAddress {
    /// libav's copies from CUDA leave out the last row of chroma of an odd height.
    fileprivate func takes(_ size: Size) -> Bool { node != nil || size == size.evened }
}

extension DecoderChoice {
    /// Its name in a sentence.
    var title: String { self == .vaapi ? "VA-API" : name.uppercased() }
}

extension VideoInfo {
    /// What clips have in common that one trial of a decoder speaks for.
    var kind: String { "\(codec) \(profile) \(pixelFormat) \(crop?.uncropped ?? format.size)" }
}

extension DecodingSettings {
    /// Whether hardware may decode, or has been asked to.
    package var usesHardware: Bool {
        hardware.map { $0.isRequired || !$0.drivers.isEmpty } ?? false
    }

    /// What may decode. Hardware should give the frames that software does, but drivers have
    /// faults.
    package var identity: String {
        usesHardware ? (hardware?.drivers ?? []).joined(separator: ", ") : "software"
    }

    /// Refuses video, if it would find none of the devices that were asked for.
    package func checkPresence() throws {
        try hardware?.checkPresence()
    }
}
