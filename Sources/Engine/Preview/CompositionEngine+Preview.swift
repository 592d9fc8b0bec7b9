import FoundationEssentials

extension CompositionEngine {
    /// Starts a preview of a film, paused on its first frame. It makes the proxies that it lacks.
    public nonisolated func preview(
        _ composition: Composition, settings: PreviewSettings = PreviewSettings()
    ) -> Preview {
        Preview(composition, settings: settings, workshop: workshop)
    }

    /// The frame that is on screen at a time, drawn quickly: from the proxies that are ready, and
    /// at no more than `size`.
    public func draft(
        of composition: Composition, at time: Time, size: Resolution = Resolution(shorterSide: 720)
    ) async throws -> Still {
        let (frame, small) = (try composition.frame(at: time), try composition.reduced(to: size))
        return try await onDedicatedThread("draft") { [workshop] group in
            let sources = workshop.draftSources.lease(0) { OpenSources(workshop) }
            let shown = try sources.item.pictures(inFrame: frame, of: small, step: 0) {
                try group.checkCancellation()
            }
            let renderer = try workshop.renderer()
            let (rendering, _) = try small.render(frame, from: shown, as: .rgb, with: renderer)
            return Still(
                rendering.frame, of: small, renderer: renderer,
                warnings: sources.item.takeWarnings() + [rendering.warning].compactMap(\.self))
        }
    }

    /// Makes a source's proxy ahead of its preview, unless it is in the cache or needs none.
    ///
    /// `progress` is told the share that is done, from one of the engine's threads.
    public func prepareProxy(
        of source: URL, progress: @escaping @Sendable (Double) -> Void = { _ in }
    ) async throws {
        try await onDedicatedThread("proxy") { [workshop] group in
            guard let proxy = Proxy(of: source, info: try workshop.probe(source)) else { return }
            try workshop.proxies.order(proxy).wait(in: group, progress: progress)
        }
    }

    /// Up to 60 small pictures from all through a source. They are kept in the cache.
    public func thumbnails(of source: URL) async throws -> ThumbnailStrip {
        var clip = Clip(source: source)
        clip.fit = .cover
        let composition = try await build(Timeline(clips: [clip]))
        return try await onDedicatedThread("thumbnails") { [workshop] group in
            try ThumbnailStrip(of: composition, workshop: workshop, group: group)
        }
    }

    /// The outline of a source's default sound track. It is kept in the cache.
    public func waveform(of source: URL) async throws -> Waveform {
        try await onDedicatedThread("waveform") { [workshop] group in
            try Waveform(of: source, workshop: workshop, group: group)
        }
    }

    /// Takes a source's proxy, thumbnails and waveform out of the cache. Call it while the source
    /// is still there.
    public func removePreviews(of source: URL) async {
        try? await onDedicatedThread("previews") { [workshop] _ in
            while workshop.draftSources.take(0) != nil {}
            let info = try workshop.probe(source)
            let keys = [
                Proxy(of: source, info: info)?.key, ThumbnailStrip.key(of: info),
                Waveform.key(of: info),
            ]
            keys.compactMap(\.self).forEach(workshop.store.remove)
        }
    }
}
