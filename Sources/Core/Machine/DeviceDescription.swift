/// What runs the effects.
public struct DeviceDescription: Hashable, Sendable {
    /// `vulkan` or `cpu`.
    public let kind: String
    /// The GPU's name, or the processor's instruction set.
    public let name: String
    /// For a GPU, all that tells its model and its driver's version from others.
    package let driver: String

    package init(kind: String, name: String, driver: String = "") {
        self.kind = kind
        self.name = name
        self.driver = driver
    }
}
