import CHalationVulkan
import HalationCore
import Synchronization

/// An open device and its queues. Each queue has a lock, and nothing else here changes.
final class Device: @unchecked Sendable {
    struct Queue {
        let handle: Guarded<VkQueue?>
        let family: UInt32
        let hasTimestamps: Bool
    }

    let instance: Instance
    let physical: PhysicalDevice
    let handle: VkDevice
    /// Three queues where the device has copy engines, and otherwise one and the same.
    let upload: Queue
    let compute: Queue
    let download: Queue
    let drawsInBands: Bool
    let submissions = Atomic(0)

    /// What failed submissions were using. They cannot be stopped, and freeing these would block
    /// or corrupt them, so they stay until the process ends.
    private static let abandoned = Guarded<[AnyObject]>([])

    init(_ physical: PhysicalDevice, of instance: Instance, drawsInBands: Bool) throws {
        self.drawsInBands = drawsInBands
        guard let computeFamily = physical.computeFamily, physical.fault == nil else {
            throw HalationError(.deviceUnavailable, "\(physical.name): \(physical.fault ?? "")")
        }
        var counts = [(family: computeFamily, count: 1)]
        if let family = physical.transferFamily {
            counts.append((family, min(Int(physical.families[family].queueCount), 2)))
        }
        let handle = try Self.open(physical, queues: counts)
        let queues = counts.flatMap { family, count in
            (0..<count).map { index in
                var queue: VkQueue?
                vkGetDeviceQueue(handle, UInt32(family), UInt32(index), &queue)
                return Queue(
                    handle: Guarded(queue), family: UInt32(family),
                    hasTimestamps: physical.families[family].timestampValidBits > 0)
            }
        }
        self.instance = instance
        self.physical = physical
        self.handle = handle
        compute = queues[0]
        upload = queues[min(1, queues.count - 1)]
        download = queues[queues.count - 1]
    }

    deinit {
        vkDestroyDevice(handle, nil)
    }

    private static func open(
        _ physical: PhysicalDevice, queues: [(family: Int, count: Int)]
    ) throws -> VkDevice {
        try CallMemory.with { callMemory in
            var features = VkPhysicalDeviceVulkan12Features()
            features.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES
            // Every Vulkan 1.2 device has this. A copy engine cannot reset its own timestamps.
            features.hostQueryReset = VK_TRUE
            var info = VkDeviceCreateInfo()
            info.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO
            info.pNext = callMemory.link(features)
            info.queueCreateInfoCount = UInt32(queues.count)
            info.pQueueCreateInfos = callMemory.array(
                queues.map { family, count in
                    VkDeviceQueueCreateInfo(
                        sType: VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, pNext: nil, flags: 0,
                        queueFamilyIndex: UInt32(family), queueCount: UInt32(count),
                        pQueuePriorities: callMemory.array([1, 1]))
                })
            let extensions = physical.sharingExtensions
            info.enabledExtensionCount = UInt32(extensions.count)
            info.ppEnabledExtensionNames = callMemory.array(extensions.map(callMemory.string))
            return try create("a device") { vkCreateDevice(physical.handle, &info, nil, $0) }
        }
    }

    /// A function of one of its extensions.
    func function<Function>(_ name: String) -> Function {
        unsafeBitCast(vkGetDeviceProcAddr(handle, name), to: Function.self)
    }

    /// Submits work that uses some objects, and waits for it. They outlive it even if that fails.
    func abandoning(_ objects: [AnyObject], _ work: () throws -> Void) rethrows {
        do {
            try withExtendedLifetime(objects, work)
        } catch {
            Self.abandon(objects)
            throw error
        }
    }

    static func abandon(_ objects: [AnyObject]) {
        abandoned.withLock { $0 += objects }
    }

    /// The families that share every buffer and image, which spares transfers of ownership.
    var families: [UInt32] { Set([compute.family, upload.family]).sorted() }

    var sharingMode: VkSharingMode {
        families.count > 1 ? VK_SHARING_MODE_CONCURRENT : VK_SHARING_MODE_EXCLUSIVE
    }
}
