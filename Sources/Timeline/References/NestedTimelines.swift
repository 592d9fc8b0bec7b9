import FoundationEssentials
import HalationCore

/// A timeline with all the timeline files that play in it, each read once.
package struct NestedTimelines: Sendable {
    package private(set) var root: Timeline
    /// By the URLs that clips name them with.
    package private(set) var files: [URL: Timeline] = [:]
    /// The media files that any of them names, each with where it is first named.
    package private(set) var media: [(url: URL, file: String?, place: String)] = []

    private let allowed: [URL]?
    private let confinement: Confinement
    private var seen: Set<URL> = []
    private var clipCount = 0
    /// The files that are being read, outermost first.
    private var open: [(identity: String, name: String)] = []

    /// Refuses a source or a font outside `allowed`, before it is opened. Effects and what they
    /// load are checked as they are found.
    package init(_ root: Timeline, confinedTo allowed: [URL]? = nil) throws {
        self.root = root
        self.allowed = allowed
        confinement = Confinement(to: allowed)
        try add(root)
    }

    /// All of them conformed to their media, as `Timeline.conformed(to:)` does it.
    package func conformed(to probe: (URL) -> SourceInfo?) throws -> NestedTimelines {
        var result = self
        result.root = try root.conformed(to: probe)
        result.files = try files.mapValues { try $0.conformed(to: probe) }
        return result
    }

    /// The timeline that a clip plays, if it plays one.
    package func timeline(of clip: Clip) -> Timeline? {
        clip.timeline ?? clip.source.flatMap { files[$0] }
    }

    /// The root with each file inline, so that it needs none of them.
    package func inlined() throws -> Timeline {
        var count = 0
        func inlining(_ timeline: Timeline) throws -> Timeline {
            count += timeline.clips.count + timeline.layers.count
            try Limits.check(clipCount: count)
            var result = timeline
            for list in [\Timeline.clips, \.layers] {
                for (index, clip) in timeline[keyPath: list].enumerated() {
                    guard var nested = self.timeline(of: clip) else { continue }
                    nested.title = nested.title ?? clip.source?.lastPathComponent
                    result[keyPath: list][index].timeline = try inlining(nested)
                    result[keyPath: list][index].source = nil
                }
            }
            return result
        }
        return try locating(file: root.fileName) { try inlining(root) }
    }

    private mutating func add(_ timeline: Timeline) throws {
        try locating(file: timeline.fileName) { try count(timeline, depth: open.count) }
        open.append((timeline.file?.resolved.path ?? "", timeline.fileName ?? ""))
        defer { open.removeLast() }
        for (reference, place) in timeline.references {
            try locating(file: timeline.fileName, place: place) { try check(reference) }
            guard reference.role == .source, case let url = reference.url else { continue }
            if url.isTimeline {
                let nested = try locating(file: timeline.fileName, place: place) { try read(url) }
                guard let nested else { continue }
                try add(nested)
                files[url] = nested
            } else if !url.isSubtitles, seen.insert(url).inserted {
                try ForeignTimeline.refuse(url)
                media.append((url, timeline.fileName, place))
            }
        }
    }

    /// Nil for a file that has been read before.
    private func read(_ url: URL) throws -> Timeline? {
        let identity = url.resolved.path
        if let start = open.firstIndex(where: { $0.identity == identity }) {
            let circle = (open[start...].map(\.name) + [url.displayPath]).joined(
                separator: " plays ")
            throw HalationError(.invalidValue, "the nested films form a cycle: \(circle)")
        }
        guard files[url] == nil else { return nil }
        _ = try naming { try InputFile(url) }
        return try Timeline(contentsOf: url)
    }

    private mutating func count(_ timeline: Timeline, depth: Int) throws {
        try Limits.check(nesting: depth)
        clipCount += timeline.clips.count + timeline.layers.count
        try Limits.check(clipCount: clipCount)
        for inline in [timeline.clips, timeline.layers].joined().lazy.compactMap(\.timeline) {
            try count(inline, depth: depth + 1)
        }
    }

    private func check(_ reference: FileReference) throws {
        guard let allowed, case let url = reference.url else { return }
        // A font's name could be a file's only if it has an extension.
        if reference.role == .font, !url.pathExtension.isEmpty { try confinement.check(url) }
        guard reference.role == .source else { return }
        try confinement.check(url)
        // A pattern that is listed by name stands for all its images. Otherwise any of them could
        // be a link to somewhere else.
        guard !allowed.contains(url), !url.exists,
            let images = try? SequenceName(url).map(ImageSequence.init)
        else { return }
        for index in 0..<images.count {
            try confinement.check(images[index])
        }
    }
}
