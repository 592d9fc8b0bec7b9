import FoundationEssentials
import Halation
import HalationProjects

/// A film in which some frames come from the segments that were rendered ahead, so that playing
/// them costs only their decoding.
final class RenderedStretch: Sendable {
    let frames: Range<Int>
    let film: Composition
    /// The segments, joined.
    private let file: URL

    /// Joining this much takes about a second.
    private static let longest: Time = 120

    /// Nil unless the cache has the segment of that frame, for the export that is rendered ahead.
    init?(
        of shown: Composition, from frame: Int, in project: Project.ID, studio: Studio
    ) async throws {
        guard let order = studio.ahead.order(for: project) else { return nil }
        var (timeline, rendition) = (shown.timeline, order.rendition)
        timeline.output.color = rendition.composition.timeline.output.color
        let drafts = [studio.scratch.folder]
        rendition.composition = try await studio.build(
            timeline, of: project, size: order.key.preset.size, reading: drafts)
        rendition.output = studio.scratch.folder.appending(path: "\(UUID()).mp4")
        (rendition.settings.start, rendition.settings.end) = (0, nil)
        (rendition.settings.encoding.audioCodec, rendition.settings.loudness) = (.silent, nil)
        guard
            let cached = try await studio.engine.cachedFrames(
                of: rendition, from: frame, limit: Self.longest)
        else { return nil }
        rendition.settings.start = shown.time(ofFrame: cached.lowerBound)
        rendition.settings.end = shown.time(ofFrame: cached.upperBound)
        try await studio.engine.export([rendition])

        // What an opaque layer hides is neither decoded nor drawn, and still sounds. The film is
        // nested, so that its own effects lie under that layer too.
        var cover = Clip(source: rendition.output)
        (cover.at, cover.fit) = (rendition.settings.start, .stretch)
        var covered = Timeline(
            output: Output(size: Resolution(shown.size), fps: shown.fps),
            clips: [Clip(timeline: timeline)], layers: [cover])
        (covered.output.color, covered.output.channels) = (
            timeline.output.color, timeline.output.channels
        )
        do {
            film = try await studio.build(covered, of: project, reading: drafts)
        } catch {
            try? FileManager.default.removeItem(at: rendition.output)
            throw error
        }
        (frames, file) = (cached, rendition.output)
    }

    deinit {
        try? FileManager.default.removeItem(at: file)
    }
}
