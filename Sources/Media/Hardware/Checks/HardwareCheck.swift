import FoundationEssentials
import HalationCore

/// One question about the machine's hardware, as plain values that another process can be asked.
package struct HardwareCheck: Hashable, Sendable, Codable {
    /// What is tried. A `kind` is that of the clip, and `vulkan` is a device's index.
    package enum Path: Hashable, Sendable, Codable {
        case vulkanDevices
        /// The Vulkan device with this index, or else the best.
        case renderer(Int?)
        case device(DeviceAddress)
        case decoder(DeviceAddress, kind: String)
        /// Some encoders find their device themselves.
        case encoder(DeviceAddress?, EncoderSample)
        case decoderToRenderer(DeviceAddress, kind: String, vulkan: Int)
        case rendererToEncoder(DeviceAddress, EncoderSample, vulkan: Int)
        case decoderToEncoder(DeviceAddress, kind: String, EncoderSample)

        package var address: DeviceAddress? {
            switch self {
            case .vulkanDevices, .renderer: nil
            case .encoder(let address, _): address
            case .device(let address), .decoder(let address, _),
                .decoderToRenderer(let address, _, _), .rendererToEncoder(let address, _, _),
                .decoderToEncoder(let address, _, _):
                address
            }
        }
    }

    package let path: Path
    /// The path of the video that a decoder is tried on.
    package var clip: String?
    /// Whether the verdict gives the speed too.
    package var isTimed = false

    /// The size at which speeds are measured.
    package static let timedSize = Size(width: 1_920, height: 1_080)

    package init(_ path: Path, clip: URL? = nil) {
        self.path = path
        self.clip = clip?.path
    }

    /// If it is timed, the end of a sentence that says how often `step` runs in a second.
    package func speed(of step: () throws -> Void) rethrows -> String {
        guard isTimed else { return "" }
        try step()
        var count = 0
        let start = ContinuousClock.now
        while count < 2 || .now - start < .milliseconds(250) {
            try step()
            count += 1
        }
        let rate = Double(count) / (.now - start).seconds
        return "; \(rate.formatted(places: rate < 10 ? 1 : 0)) frames a second at \(Self.timedSize)"
    }
}

/// What answers checks, and remembers its answers.
package protocol HardwareChecker: Sendable {
    func verdict(on check: HardwareCheck) -> Verdict

    /// Fails a check that had passed, since its path has since given a wrong picture.
    func revoke(_ check: HardwareCheck, since fault: String)
}

extension HardwareChecker {
    /// What a check has found, or an error if it has not passed.
    @discardableResult
    package func prove(_ check: HardwareCheck) throws(HalationError) -> Verdict.Finding? {
        let verdict = verdict(on: check)
        try verdict.require()
        return verdict.finding
    }
}
