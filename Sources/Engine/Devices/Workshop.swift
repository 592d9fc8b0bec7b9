import FoundationEssentials
import HalationCache

/// What all of an engine's work shares: its settings, its device and its compiled shaders.
final class Workshop: Sendable {
    let settings: EngineSettings
    let cache: DiskCache
    /// Segments, proxies, thumbnails and waveforms, within one limit of size.
    let store: FileStore
    let proxies: ProxyShop
    /// The open sources of drafts, which tend to be asked for in runs.
    let draftSources = Pool<Int, OpenSources>(capacity: 2)
    private let opened: Guarded<(any Renderer)?>
    private let probed = Memo<SourceVersion, SourceInfo>(capacity: 1_024)

    private struct SourceVersion: Hashable {
        let url: URL
        let stamp: FileStamp
    }

    init(settings: EngineSettings, renderer: (any Renderer)? = nil) {
        var settings = settings
        settings.threads = settings.threads.clamped(to: 1...1_024)
        self.settings = settings
        cache = DiskCache(folder: settings.cacheFolder)
        store = FileStore(folder: settings.cacheFolder, size: settings.cacheSize)
        proxies = ProxyShop(settings: settings, cache: cache, store: store)
        opened = Guarded(renderer)
    }

    /// What a source holds. An editor builds its timeline after every edit, so this is kept.
    func probe(_ url: URL) throws -> SourceInfo {
        guard let stamp = FileStamp(url) else { return try SourceInfo(probing: url) }
        return try probed.value(for: SourceVersion(url: url, stamp: stamp)) {
            try SourceInfo(probing: url)
        }
    }

    /// The renderer, which is opened when it is first needed.
    func renderer() throws -> any Renderer {
        try opened.withLock { opened in
            let renderer = try opened ?? open()
            opened = renderer
            return renderer
        }
    }

    /// A workshop with other settings. It has the same device, unless that is a GPU and they ask
    /// for the CPU.
    func changed(to settings: EngineSettings) throws -> Workshop {
        let renderer = try renderer()
        let isKept = settings.device != .cpu || renderer.device.kind == .cpu
        return Workshop(settings: settings, renderer: isKept ? renderer : nil)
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
