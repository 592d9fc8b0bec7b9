import FoundationEssentials

extension CompositionEngine {
    /// Starts a preview of a film, paused on its first frame. It makes the proxies that it lacks.
    public nonisolated func preview(
        _ composition: Composition, settings: PreviewSettings = PreviewSettings()
    ) -> Preview {
        Preview(composition, settings: settings, resources: resources)
    }

    /// The frame that is on screen at a time, drawn quickly: from the proxies that are ready, and
    /// at no more than `size`.
    public func draft(
        of composition: Composition, at time: Time, size: Resolution = Resolution(shorterSide: 720)
    ) async throws -> Still {
        let (frame, small) = (try composition.frame(at: time), try composition.reduced(to: size))
        return try await onDedicatedThread("draft") { [resources] group in
            let pipeline = resources.draftPipelines.lease(0) {
                FramePipeline(for: .viewing(usesProxies: true), resources: resources)
            }
            return try withExtendedLifetime(pipeline) {
                try Still(
                    frame: frame, of: small, from: $0.item, resources: resources, group: group)
            }
        }
    }

    /// Makes a source's proxy ahead of its preview, unless it is in the cache or needs none.
    ///
    /// `progress` is told the fraction that is done, from one of the engine's threads.
    public func prepareProxy(
        of source: URL, progress: @escaping @Sendable (Double) -> Void = { _ in }
    ) async throws {
        try await onDedicatedThread("proxy") { [resources] group in
            guard let proxy = Proxy(of: source, info: try resources.probe(source)) else { return }
            try resources.background.request(proxy).wait(in: group, progress: progress)
        }
    }

    /// Up to 60 small pictures from all through a source. They are kept in the cache.
    public func thumbnails(of source: URL) async throws -> ThumbnailStrip {
        var clip = Clip(source: source)
        clip.fit = .cover
        let composition = try await build(Timeline(clips: [clip]))
        return try await onDedicatedThread("thumbnails") { [resources] group in
            try ThumbnailStrip(of: composition, resources: resources, group: group)
        }
    }

    /// The outline of a source's default sound track. It is kept in the cache.
    public func waveform(of source: URL) async throws -> Waveform {
        try await onDedicatedThread("waveform") { [resources] group in
            try Waveform(of: source, resources: resources, group: group)
        }
    }

    /// Takes a source's proxy, thumbnails and waveform out of the cache. Call it while the source
    /// is still there.
    public func removePreviews(of source: URL) async {
        try? await onDedicatedThread("previews") { [resources] _ in
            while resources.draftPipelines.take(0) != nil {}
            let info = try resources.probe(source)
            let keys = [
                Proxy(of: source, info: info)?.key, ThumbnailStrip.key(of: info),
                Waveform.key(of: info),
            ]
            keys.compactMap(\.self).forEach(resources.store.remove)
        }
    }
}
