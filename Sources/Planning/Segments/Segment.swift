import HalationCore

/// A run of frames with the same main clips: one transition, or up to 8 s of one clip.
package struct Segment: Hashable, Sendable {
    package let frames: Range<Int>
    /// The main clip, or the two of a transition.
    package let clips: [Int]
    /// The layers that show in any of its frames, from the bottom up.
    package var layers: [Int] = []

    /// Shorter segments cost bit rate, since each starts with a key frame.
    package static func longestFrameCount(at fps: Rational) -> Int { max((8 * fps).roundedDown, 1) }

    /// Cuts a film into segments. They count from each clip's start, so that they stay the same
    /// when the clip moves. They also end at the edges of layers, so that a change to one renders
    /// little else, but not so as to leave less than a second.
    static func split(_ clips: [PlacedClip], mainCount: Int, fps: Rational) -> [Segment] {
        let length = longestFrameCount(at: fps)
        let layers = clips.dropFirst(mainCount).filter { $0.picture != nil }
        let edges = layers.flatMap { [$0.frames.lowerBound, $0.frames.upperBound] }.sorted()
        let shortest = max(fps.roundedDown, 1)
        var segments: [Segment] = []
        for (index, clip) in clips.prefix(mainCount).enumerated() {
            var start = clip.frames.lowerBound + (clip.transition?.frameCount ?? 0)
            if clip.transition != nil {
                segments.append(
                    Segment(frames: clip.frames.lowerBound..<start, clips: [index - 1, index]))
            }
            let end =
                index + 1 < mainCount ? clips[index + 1].frames.lowerBound : clip.frames.upperBound
            while start < end {
                var next = min(start + length - (start - clip.frames.lowerBound) % length, end)
                let edge = edges[edges.partitionPoint { $0 >= start + shortest }...].first
                if let edge, edge <= next - shortest { next = edge }
                segments.append(Segment(frames: start..<next, clips: [index]))
                start = next
            }
        }
        for index in clips.indices.dropFirst(mainCount) {
            guard clips[index].picture != nil else { continue }
            let frames = clips[index].frames
            let first = segments.partitionPoint { $0.frames.upperBound > frames.lowerBound }
            let end = segments.partitionPoint { $0.frames.lowerBound >= frames.upperBound }
            for segment in first..<end {
                segments[segment].layers.append(index)
            }
        }
        return segments
    }
}
