import FoundationEssentials

extension CompositionEngine {
    /// Compiles a shader, for trying it out.
    package func trial(of effect: Effect) async throws -> ShaderTrial {
        try await onDedicatedThread("shader") { [self] _ in
            try ShaderTrial(effect, engine: self)
        }
    }
}

extension ShaderTrial {
    /// Draws each of its cases, and compares it with the picture that `golden` names, if any.
    package func check(
        tolerance: Int, golden: @escaping @Sendable (Case) -> URL?
    ) async throws -> [(Case, GoldenCheck)] {
        try await onDedicatedThread("shader") { group in
            var judges = [try resources.renderer()]
            // The CPU renderer makes 0 of a negative number's power, where a GPU makes NaN.
            if resources.settings.device == .auto, judges[0].device.kind != .vulkan,
                let vulkan = try? VulkanRenderer(cache: resources.cache)
            {
                judges.append(vulkan)
            }
            return try cases.map { item in
                try group.checkCancellation()
                return (
                    item,
                    try GoldenCheck(
                        self, item, golden: golden(item), tolerance: tolerance, judges: judges)
                )
            }
        }
    }

    /// The seconds that a frame takes at each size, and the device that they were measured on.
    package func costs(
        at sizes: [Size]
    ) async throws -> (seconds: [Double], device: DeviceDescription) {
        try await onDedicatedThread("shader") { group in
            (try sizes.map { try cost(at: $0, in: group) }, try resources.renderer().device)
        }
    }
}
