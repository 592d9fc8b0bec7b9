import HalationCore

/// Which device is to run the effects.
public struct DeviceChoice: Hashable, Sendable {
    package enum Kind: String, Sendable { case auto, vulkan, cpu }

    package let kind: Kind
    var index: Int?

    /// The best hardware GPU, and without one or after its failure the CPU renderer.
    public static let auto = DeviceChoice(kind: .auto)
    /// The best Vulkan device, even if that is a software one.
    public static let vulkan = DeviceChoice(kind: .vulkan)
    /// The CPU renderer.
    public static let cpu = DeviceChoice(kind: .cpu)

    /// The Vulkan device with this index.
    public static func vulkan(_ index: Int) -> DeviceChoice {
        DeviceChoice(kind: .vulkan, index: index)
    }
}

extension DeviceChoice: LosslessStringConvertible {
    /// Reads `auto`, `vulkan`, `vulkan:N` or `cpu`.
    public init?(_ text: String) {
        let parts = text.trimmed.lowercased().split(
            separator: ":", omittingEmptySubsequences: false)
        let index = parts.count == 2 ? Int(parts[1]) : nil
        guard let kind = Kind(rawValue: String(parts[0])),
            parts.count == 1 || (kind == .vulkan && index != nil)
        else { return nil }
        self.init(kind: kind, index: index)
    }

    /// The choice as it is typed on the command line.
    public var description: String { kind.rawValue + (index.map { ":\($0)" } ?? "") }
}
