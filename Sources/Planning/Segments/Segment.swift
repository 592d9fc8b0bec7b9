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
    /// little else. A cut that would leave less than a second moves away from its layer.
    static func split(_ clips: [PlacedClip], mainCount: Int, fps: Rational) -> [Segment] {
        let length = longestFrameCount(at: fps)
        let layers = clips.dropFirst(mainCount).filter { $0.picture != nil }
        let starts = layers.map(\.frames.lowerBound).sorted()
        let ends = layers.map(\.frames.upperBound).sorted()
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
                let (first, last) = (start + shortest, next - shortest)
                let edges = [
                    starts[starts.partitionPoint { $0 >= first }...].prefix(1).filter { $0 < next },
                    ends[ends.partitionPoint { $0 > start }...].prefix(1).filter { $0 <= last },
                ]
                if first <= last, let edge = edges.joined().min() {
                    next = edge.clamped(to: first...last)
                }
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
