import FoundationEssentials
import HalationCore

/// A Vulkan device, and whether Halation can use it.
public struct VulkanDeviceInfo: Hashable, Sendable {
    /// The `N` of `--device vulkan:N`.
    public let index: Int
    /// The name that its driver gives it.
    public let name: String
    /// Whether it runs on the processor, as Mesa's lavapipe does.
    public let isSoftware: Bool
    /// The longest side of a picture that it takes.
    public let largestSide: Int
    /// Why it cannot be used, or nil if it can.
    public let fault: String?
}

/// Finds the machine's Vulkan devices.
package enum VulkanDevices {
    package static func list() throws -> [VulkanDeviceInfo] {
        let instance = try Instance(validates: false)
        defer { withExtendedLifetime(instance) {} }
        return instance.physicalDevices.map { device in
            VulkanDeviceInfo(
                index: device.index, name: device.name, isSoftware: device.isSoftware,
                largestSide: Int(device.limits.maxImageDimension2D), fault: device.fault)
        }
    }

    /// The indices of the devices that are hardware, best first.
    package static func gpus() throws -> [Int] {
        let instance = try Instance(validates: false)
        defer { withExtendedLifetime(instance) {} }
        return ranked(instance.physicalDevices).filter { !$0.isSoftware }.map(\.index)
    }

    private static func ranked(_ devices: [PhysicalDevice]) -> [PhysicalDevice] {
        func rank(_ device: PhysicalDevice) -> Int {
            device.fault != nil ? 3 : device.isDiscrete ? 0 : device.isSoftware ? 2 : 1
        }
        return devices.sorted { (rank($0), $0.index) < (rank($1), $1.index) }
    }

    /// Whether the kernel offers any GPU. Asking Vulkan instead loads every driver, which takes
    /// longer than rendering a still.
    package static var mayHaveHardware: Bool {
        let nodes = URL(filePath: "/dev/dri").entries ?? []
        return nodes.contains { $0.hasPrefix("renderD") }
            || ["nvidiactl", "dxg", "mali0", "kgsl-3d0"].contains {
                URL(filePath: "/dev/\($0)").exists
            }
    }

    static func choose(_ index: Int?, among devices: [PhysicalDevice]) throws -> PhysicalDevice {
        if let index {
            guard devices.indices.contains(index) else {
                throw HalationError(
                    .deviceUnavailable,
                    "there is no Vulkan device \(index). `halation devices` lists them.")
            }
            return devices[index]
        }
        guard let best = ranked(devices).first, best.fault == nil else {
            throw HalationError(
                .deviceUnavailable, "there is no usable Vulkan device. `halation devices` says why."
            )
        }
        return best
    }
}
