import FoundationEssentials
import HalationPasses

/// Turns timelines into films and stills.
///
/// One engine holds one device and its compiled shaders, and serves several jobs at once. Its work
/// runs on threads of its own. Cancelling the calling task stops it with a `CancellationError`.
public actor CompositionEngine {
    /// As the output of an export, this means standard output.
    public static let standardOutput = URL(filePath: "/dev/stdout")

    let resources: EngineResources
    let effects: EffectStore

    /// An engine that opens its device when it is first needed.
    public init(_ settings: EngineSettings = EngineSettings()) {
        self.init(settings, renderer: nil)
    }

    package init(_ settings: EngineSettings, renderer: (any Renderer)?) {
        resources = EngineResources(settings: settings, renderer: renderer)
        effects = EffectStore(probe: resources.probe, decode: EffectImage.init(decoding:))
    }

    /// What a media file holds.
    public func probe(_ url: URL) async throws -> SourceInfo {
        try await onDedicatedThread("probe") { [resources] _ in
            try ForeignTimeline.refuse(url)
            return try resources.probe(url)
        }
    }

    /// Checks a timeline against its sources and effects, and lays it out to the frame.
    /// With `size`, the layout is redone at that size.
    ///
    /// For a timeline that is not trusted, `confinedTo` lists the folders and files that it may
    /// read. Any other is refused as a `forbiddenFile`, whether or not it exists. Built-in
    /// effects and those in the effect folders can still be used.
    public func build(
        _ timeline: Timeline, size: Resolution? = nil, confinedTo allowed: [URL]? = nil
    ) async throws -> Composition {
        try await onDedicatedThread("build") { [self] group in
            let timelines = try NestedTimelines(timeline, confinedTo: allowed)
            let sources = try timelines.probeMedia(with: resources, in: group)
            let library = library(beside: timeline.baseFolder, confinedTo: allowed)
            var composition = try Composition(
                timelines, sources: sources, library: library, resolution: size)
            try composition.checkText(in: group)
            for definition in library.definitions where definition.isOwnShader {
                try resources.compiler.check(definition.file)
            }
            return composition
        }
    }

    /// The frame that is on screen at a time. That of an HDR film is given in SDR.
    public func frame(of composition: Composition, at time: Time) async throws -> Still {
        let frame = try composition.frame(at: time)
        return try await onDedicatedThread("still") { [resources] group in
            let pipeline = FramePipeline(for: .export, resources: resources)
            defer { pipeline.close() }
            return try Still(
                frame: frame, of: composition, from: pipeline, resources: resources, group: group)
        }
    }

    /// The effect or transition of that name or path, looked up as a timeline in `folder` would.
    /// `confinedTo` is as in `build`.
    public func effect(
        named name: String, in folder: URL = .currentDirectory(), confinedTo allowed: [URL]? = nil
    ) async throws -> EffectInfo {
        try await onDedicatedThread("effects") { [self] _ in
            let library = library(beside: folder, confinedTo: allowed)
            return EffectInfo(name: name, try library.definition(named: name))
        }
    }

    /// The names of the effects and transitions that a timeline in `folder` can use.
    public func effectNames(in folder: URL = .currentDirectory()) async throws -> [String] {
        try await onDedicatedThread("effects") { [self] _ in library(beside: folder).names }
    }

    /// A fresh search for effects, as a timeline in `folder` makes it.
    package nonisolated func library(
        beside folder: URL, confinedTo allowed: [URL]? = nil
    ) -> EffectLibrary {
        let shared = resources.settings.effectFolders + [UserFolders.effects].compactMap(\.self)
        return EffectLibrary(
            folders: [folder] + shared, confinement: Confinement(to: allowed.map { $0 + shared }),
            store: effects)
    }
}
