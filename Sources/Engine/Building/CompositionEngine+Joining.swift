import FoundationEssentials

extension CompositionEngine {
    /// A timeline in which some media files play one after another.
    ///
    /// A folder stands for the videos and stills in it and in those inside it, in order of name.
    /// Hidden files, sidecars, thumbnails and proxies are left out. So is any other file that has
    /// no picture, with a warning.
    public func timeline(joining urls: [URL]) async throws -> Timeline {
        try await timeline(joining: urls, outside: nil)
    }

    package func timeline(joining urls: [URL], outside skipped: URL?) async throws -> Timeline {
        try await onDedicatedThread("probe") { [resources] group in
            var timeline = Timeline(clips: [])
            for url in urls {
                guard url.entries != nil else {
                    timeline.clips.append(Clip(source: url))
                    continue
                }
                let count = timeline.clips.count
                for file in try url.descendants(
                    outside: skipped, group: group, select: Footage.select(_:in:))
                {
                    try group.checkCancellation()
                    if let fault = try resources.obstacle(toShowing: file) {
                        timeline.warnings.append(fault)
                    } else {
                        timeline.clips.append(Clip(source: file))
                    }
                }
                guard timeline.clips.count > count else {
                    throw HalationError(
                        .unreadableFile, "there is no video or still in it", file: url.displayPath)
                }
            }
            return timeline
        }
    }
}

extension EngineResources {
    fileprivate func obstacle(toShowing file: URL) throws -> HalationError? {
        do {
            guard try probe(file).video == nil else { return nil }
            return HalationError(
                .unsupportedMedia, "it is left out: it has no picture", file: file.displayPath)
        } catch var error as HalationError {
            error.message = "it is left out: \(error.message)"
            return error
        }
    }
}
