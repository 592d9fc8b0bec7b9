/// The device that runs the effects, as reports name it.
public struct DeviceDescription: Hashable, Sendable {
    /// One of the renderers.
    public struct Kind: Choice {
        /// The word for it in reports, such as `vulkan`.
        public let name: String

        /// A GPU, or a software Vulkan device.
        public static let vulkan = Kind(name: "vulkan")
        /// Vector code on the processor.
        public static let cpu = Kind(name: "cpu")
        /// Every kind of renderer.
        public static let allCases = [vulkan, cpu]
    }

    /// Which renderer it is.
    public let kind: Kind
    /// The GPU's name, or the processor's instruction set.
    public let name: String
    /// For a GPU, all that tells its model and its driver's version from others.
    package let driver: String

    package init(kind: Kind, name: String, driver: String = "") {
        self.kind = kind
        self.name = name
        self.driver = driver
    }
}
