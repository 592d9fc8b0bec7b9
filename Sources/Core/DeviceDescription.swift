/// What runs the effects.
public struct DeviceDescription: Hashable, Sendable {
    /// `vulkan` or `cpu`.
    public let kind: String
    /// The GPU's name, or the processor's instruction set.
    public let name: String

    package init(kind: String, name: String) {
        self.kind = kind
        self.name = name
    }
}
