import FoundationEssentials
import HalationCore
import HalationTimeline

extension Timeline {
    /// The media files to probe before composing, each with the key path that first names it.
    package func mediaSources() throws -> [(url: URL, place: String)] {
        try locating(file: fileName) { try Limits.check(clipCount: clips.count + layers.count) }
        var seen: Set<URL> = []
        return [("clips", clips), ("layers", layers)].flatMap { key, list in
            list.enumerated().compactMap { index, clip in
                guard let url = clip.source, !url.isSubtitles, seen.insert(url).inserted else {
                    return nil
                }
                return (url, "\(key)[\(index)].source")
            }
        }
    }

    /// The pictures of the main clips, which the film takes its shape from.
    func pictures(among sources: [URL: SourceInfo]) -> [VideoInfo] {
        clips.compactMap { $0.video ? $0.source.flatMap { sources[$0]?.video } : nil }
    }

    /// The same sources, with each image sequence at the film's rate: one image to a frame.
    package func pacingSequences(in sources: [URL: SourceInfo]) -> [URL: SourceInfo] {
        let pictures = pictures(among: sources)
        // An output that cannot be is refused when the film is composed.
        guard let shape = try? OutputShape(output, pictures: pictures, resolution: nil) else {
            return sources
        }
        return sources.mapValues { source in
            var source = source
            source.pace(at: shape.fps)
            return source
        }
    }
}

extension URL {
    package var isSubtitles: Bool {
        ["srt", "vtt", "ass", "ssa"].contains(pathExtension.lowercased())
    }
}
