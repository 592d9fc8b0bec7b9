import CHalationVulkan
import HalationCore

/// The Vulkan loader and its drivers. The handles never change, and any thread may use them.
final class Instance: @unchecked Sendable {
    let handle: VkInstance
    /// What the validation layers have complained of.
    let validationMessages = Guarded<[String]>([])
    private var messenger: VkDebugUtilsMessengerEXT?

    static let version: UInt32 = 1 << 22 | 2 << 12

    /// With `validates`, every call is checked, synchronisation included.
    init(validates: Bool) throws {
        handle = try CallMemory.with { callMemory in
            var application = VkApplicationInfo()
            application.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO
            application.pEngineName = callMemory.string("Halation")
            application.apiVersion = Self.version
            var info = VkInstanceCreateInfo()
            info.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO
            info.pApplicationInfo = callMemory.one(application)
            if validates {
                var features = VkValidationFeaturesEXT()
                features.sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT
                features.enabledValidationFeatureCount = 1
                features.pEnabledValidationFeatures = callMemory.one(
                    VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT)
                info.pNext = callMemory.link(features)
                info.enabledLayerCount = 1
                info.ppEnabledLayerNames = callMemory.one(
                    callMemory.string("VK_LAYER_KHRONOS_validation"))
                info.enabledExtensionCount = 2
                info.ppEnabledExtensionNames = callMemory.array(
                    ["VK_EXT_debug_utils", "VK_EXT_validation_features"].map {
                        callMemory.string($0)
                    })
            }
            return try create("a Vulkan instance") { vkCreateInstance(&info, nil, $0) }
        }
        if validates { try listenToValidation() }
    }

    deinit {
        if let messenger {
            let destroy: PFN_vkDestroyDebugUtilsMessengerEXT = function(
                "vkDestroyDebugUtilsMessengerEXT")
            destroy(handle, messenger, nil)
        }
        vkDestroyInstance(handle, nil)
    }

    var physicalDevices: [PhysicalDevice] {
        enumerate(VkPhysicalDevice?.none) { _ = vkEnumeratePhysicalDevices(handle, $0, $1) }
            .compactMap(\.self).enumerated().map { PhysicalDevice($1, index: $0) }
    }

    private func function<Function>(_ name: String) -> Function {
        unsafeBitCast(vkGetInstanceProcAddr(handle, name), to: Function.self)
    }

    private func listenToValidation() throws {
        var info = VkDebugUtilsMessengerCreateInfoEXT()
        info.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT
        info.messageSeverity =
            VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT.rawValue
            | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT.rawValue
        info.messageType =
            VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT.rawValue
            | VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT.rawValue
        info.pUserData = Unmanaged.passUnretained(validationMessages).toOpaque()
        info.pfnUserCallback = { _, _, data, context in
            guard let context, let message = data?.pointee.pMessage else { return VK_FALSE }
            Unmanaged<Guarded<[String]>>.fromOpaque(context).takeUnretainedValue()
                .withLock { $0.append(String(cString: message)) }
            return VK_FALSE
        }
        let listen: PFN_vkCreateDebugUtilsMessengerEXT = function("vkCreateDebugUtilsMessengerEXT")
        messenger = try create("a debug messenger") { listen(handle, &info, nil, $0) }
    }
}
