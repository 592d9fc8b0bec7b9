import FoundationEssentials
import HalationCore
import HalationTimeline

extension Timeline {
    /// The same sources, with each image sequence at the film's rate: one image to a frame.
    package func pacingSequences(in sources: [URL: SourceInfo]) -> [URL: SourceInfo] {
        let pictures = clips.compactMap {
            $0.video ? $0.source.flatMap { sources[$0]?.video } : nil
        }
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
