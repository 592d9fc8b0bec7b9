import HalationCache

/// What all of an engine's work shares: its settings, its device and its compiled shaders.
final class Workshop: Sendable {
    let settings: EngineSettings
    let cache: DiskCache
    private let opened: Guarded<(any Renderer)?>

    init(settings: EngineSettings, renderer: (any Renderer)? = nil) {
        var settings = settings
        settings.threads = settings.threads.clamped(to: 1...1_024)
        self.settings = settings
        cache = DiskCache(folder: settings.cacheFolder)
        opened = Guarded(renderer)
    }

    /// The renderer, which is opened when it is first needed.
    func renderer() throws -> any Renderer {
        try opened.withLock { opened in
            let renderer = try opened ?? open()
            opened = renderer
            return renderer
        }
    }

    private func open() throws -> any Renderer {
        let choice = settings.device
        guard choice.kind != .vulkan else {
            return try VulkanRenderer(index: choice.index, cache: cache)
        }
        let vulkan =
            choice == .auto && VulkanDevices.mayHaveHardware
            ? try? VulkanRenderer(cache: cache) : nil
        return AutomaticRenderer(
            gpu: vulkan?.isSoftware == false ? vulkan : nil, isCPUOnly: choice == .cpu,
            cache: cache, threads: settings.threads)
    }
}
