import FoundationEssentials
import HalationCache
import HalationCore
import HalationMedia
import HalationPasses
import HalationVulkan

/// What all of an engine's work shares: its settings, its device and its compiled shaders.
package final class EngineResources: Sendable {
    package let settings: EngineSettings
    package let cache: DiskCache
    /// Segments, proxies, thumbnails and waveforms, within one limit of size.
    package let store: FileStore
    package let compiler: ShaderCompiler
    package let background: BackgroundJobs
    /// The pipelines of drafts, which tend to be asked for in runs.
    package let draftPipelines = Pool<Int, FramePipeline>(capacity: 2)
    private let opened: Guarded<(any Renderer)?>
    private let probed = Memo<SourceVersion, SourceInfo>(capacity: 1_024)

    private struct SourceVersion: Hashable {
        let url: URL
        let stamp: FileStamp
    }

    package init(settings: EngineSettings, renderer: (any Renderer)? = nil) {
        var settings = settings
        settings.threads = settings.threads.clamped(to: 1...1_024)
        self.settings = settings
        cache = DiskCache(folder: settings.cacheFolder)
        store = FileStore(folder: settings.cacheFolder, size: settings.cacheSize)
        compiler = ShaderCompiler(cache: cache)
        background = BackgroundJobs(settings: settings, cache: cache, store: store)
        opened = Guarded(renderer)
    }

    /// What a source holds. An editor builds its timeline after every edit, so this is kept.
    package func probe(_ url: URL) throws -> SourceInfo {
        guard let stamp = FileStamp(url) else { return try SourceInfo(probing: url) }
        return try probed.value(for: SourceVersion(url: url, stamp: stamp)) {
            try SourceInfo(probing: url)
        }
    }

    /// The renderer, which is opened when it is first needed.
    package func renderer() throws -> any Renderer {
        try opened.withLock { opened in
            let renderer = try opened ?? open()
            opened = renderer
            return renderer
        }
    }

    /// Resources with other settings. They have the same device, unless that is a GPU and the
    /// settings ask for the CPU.
    package func changed(to settings: EngineSettings) throws -> EngineResources {
        let renderer = try renderer()
        let isKept = settings.device != .cpu || renderer.device.kind == .cpu
        return EngineResources(settings: settings, renderer: isKept ? renderer : nil)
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
