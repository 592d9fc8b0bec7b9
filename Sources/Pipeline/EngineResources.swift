import FoundationEssentials
import HalationCache
import HalationCore
import HalationMedia
import HalationPasses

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
    package let devices: VideoDevices
    /// What keeps an export's frames on the GPU. Other work has none.
    package let sharing: FrameSharing?
    let selfCheck: SelfCheck
    private let opened: Guarded<(any Renderer)?>
    private let probed: Memo<SourceVersion, SourceInfo>

    private struct SourceVersion: Hashable {
        let url: URL
        let stamp: FileStamp
    }

    package convenience init(settings: EngineSettings, renderer: (any Renderer)? = nil) {
        self.init(settings, opened: Guarded(renderer), like: nil, sharing: nil)
    }

    /// It shares with `parent` all that does not depend on the settings that a job may change.
    private init(
        _ settings: EngineSettings, opened: Guarded<(any Renderer)?>, like parent: EngineResources?,
        sharing: FrameSharing?
    ) {
        var settings = settings
        settings.threads = settings.threads.clamped(to: 1...1_024)
        (self.settings, self.opened, self.sharing) = (settings, opened, sharing)
        cache = DiskCache(folder: settings.cacheFolder)
        store = parent?.store ?? FileStore(folder: settings.cacheFolder, size: settings.cacheSize)
        compiler = parent?.compiler ?? ShaderCompiler(cache: cache)
        probed = parent?.probed ?? Memo(capacity: 1_024)
        selfCheck = parent?.selfCheck ?? SelfCheck(command: settings.checkCommand, cache: cache)
        let selection = RendererSelection(choice: settings.device, checker: selfCheck, cache: cache)
        devices =
            parent?.devices
            ?? VideoDevices(vaapiDevice: settings.vaapiDevice, checker: selfCheck) { selection.gpu }
        background =
            parent?.background
            ?? BackgroundJobs(settings: settings, devices: devices, cache: cache, store: store)
    }

    /// How one job decodes. The devices that it opens stay so for as long as this lasts.
    package var decoding: DecodingSettings {
        DecodingSettings(threads: settings.threads, decoder: settings.decoder, devices: devices)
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
            let renderer = try opened ?? selection.open(threads: settings.threads)
            opened = renderer
            return renderer
        }
    }

    /// Resources with other settings. They have the same device, unless that is a GPU and the
    /// settings ask for the CPU.
    package func changed(to settings: EngineSettings) throws -> EngineResources {
        let renderer = try renderer()
        let isKept = settings.device != .cpu || renderer.device.kind == .cpu
        return EngineResources(
            settings, opened: Guarded(isKept ? renderer : nil), like: self,
            sharing: isKept ? sharing : nil)
    }

    /// The resources of exports that run together. A strict one decodes in software, since
    /// hardware hides damage and says nothing.
    package func exporting(isStrict: Bool) -> EngineResources {
        var settings = settings
        if isStrict { settings.decoder = .software }
        let sharing = FrameSharing(checker: selfCheck) {
            try? self.renderer().makeExchange(forCUDA: $0)
        }
        return EngineResources(settings, opened: opened, like: self, sharing: sharing)
    }

    /// The best Vulkan device, even a software one, whatever the settings ask for.
    package func anyVulkan() throws -> any Renderer { try selection.vulkan(nil) }

    private var selection: RendererSelection {
        RendererSelection(choice: settings.device, checker: selfCheck, cache: cache)
    }
}
