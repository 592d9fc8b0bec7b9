import FoundationEssentials
import HalationCache

/// Turns timelines into films and stills.
///
/// One engine holds one device and its compiled shaders, and serves several jobs at once. Its work
/// runs on threads of its own. Cancelling the calling task stops it with a `CancellationError`.
public actor CompositionEngine {
    /// As the output of an export, this means standard output.
    public static let standardOutput = URL(filePath: "/dev/stdout")

    let workshop: Workshop

    /// An engine that opens its device when it is first needed.
    public init(_ settings: EngineSettings = EngineSettings()) {
        workshop = Workshop(settings: settings)
    }

    package init(_ settings: EngineSettings, renderer: any Renderer) {
        workshop = Workshop(settings: settings, renderer: renderer)
    }

    /// What a media file holds.
    public func probe(_ url: URL) async throws -> SourceInfo {
        try await onDedicatedThread("probe") { _ in try SourceInfo(probing: url) }
    }

    /// Checks a timeline against its sources and effects, and lays it out to the frame.
    /// With `size`, the layout is redone at that size.
    public func build(_ timeline: Timeline, size: Resolution? = nil) async throws -> Composition {
        try await onDedicatedThread("build") { [workshop] group in
            let sources = try timeline.probeSources(with: workshop, in: group)
            let library = workshop.library(beside: timeline.baseFolder)
            var composition = try Composition(
                timeline, sources: sources, library: library, resolution: size)
            try composition.checkText(in: group)
            for definition in library.definitions
            where definition.url != nil && definition.table == nil {
                try ShaderCompiler(cache: workshop.cache).check(definition.file)
            }
            return composition
        }
    }

    /// The frame that is on screen at a time. That of an HDR film is given in SDR.
    public func frame(of composition: Composition, at time: Time) async throws -> Still {
        let frame = try composition.frame(at: time)
        return try await onDedicatedThread("still") { [workshop] group in
            try Still(frame: frame, of: composition, workshop: workshop, group: group)
        }
    }

    /// The effect or transition of that name or path, looked up as a timeline in `folder` would.
    public func effect(
        named name: String, in folder: URL = .currentDirectory()
    ) async throws -> EffectInfo {
        try await onDedicatedThread("effects") { [workshop] _ in
            EffectInfo(name: name, try workshop.library(beside: folder).definition(named: name))
        }
    }

    /// The names of the effects and transitions that a timeline in `folder` can use.
    public func effectNames(in folder: URL = .currentDirectory()) -> [String] {
        workshop.library(beside: folder).names
    }

    /// The machine's Vulkan devices.
    public func vulkanDevices() async throws -> [VulkanDeviceInfo] {
        try await onDedicatedThread("devices") { _ in try VulkanDevices.list() }
    }
}

extension Workshop {
    fileprivate func library(beside folder: URL) -> EffectLibrary {
        EffectLibrary(
            folders: [folder] + settings.effectFolders + [UserFolders.effects].compactMap(\.self))
    }
}
