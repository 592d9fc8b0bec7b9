import FoundationEssentials
import HalationCore

extension [OTIOPiece] {
    /// The sounds, with each moment of a source heard once.
    ///
    /// Editors give each channel of a clip a track of its own, and OpenTimelineIO does not say
    /// which. Here a clip plays all its channels, so the second track would double the first.
    func withoutDuplicates(fps: Rational) -> [OTIOPiece] {
        var result: [OTIOPiece?] = self
        let foreign = indices.filter { !self[$0].isOwn && self[$0].clip.speed != 0 }
        for group in Dictionary(grouping: foreign, by: { Alignment(self[$0], fps: fps) }).values {
            // From the earliest on, and of those the longest first.
            let ordered = group.sorted {
                let (one, other) = (self[$0].frames, self[$1].frames)
                return (one.lowerBound, other.count, $0) < (other.lowerBound, one.count, $1)
            }
            var heard: OTIOPiece?
            for index in ordered {
                result[index] = heard.map { self[index].rest(after: $0, fps: fps) } ?? self[index]
                heard = result[index] ?? heard
            }
        }
        return result.compactMap(\.self)
    }
}

extension OTIOPiece {
    /// What is left of it once another that starts no later has ended.
    fileprivate func rest(after other: OTIOPiece, fps: Rational) -> OTIOPiece? {
        let end = other.frames.upperBound
        guard end < frames.upperBound else { return nil }
        let isCrossFade = joins.in != nil && joins.in == other.joins.out
        guard end > frames.lowerBound, !isCrossFade else { return self }
        var rest = self
        rest.frames = end..<frames.upperBound
        rest.fade = (0, min(fade.out, rest.frames.count))
        if !clip.reverse { rest.clip.in += Rational(end - frames.lowerBound) / fps * clip.speed }
        return rest
    }
}

/// What two pieces share if they play the same moment of a source whenever both play.
private struct Alignment: Hashable {
    let source: URL?
    let speed: Rational
    /// The source's time at the film's start.
    let time: Time

    init(_ piece: OTIOPiece, fps: Rational) {
        let clip = piece.clip
        (source, speed) = (clip.source, clip.reverse ? -clip.speed : clip.speed)
        let frame = clip.reverse ? piece.frames.upperBound : piece.frames.lowerBound
        time = clip.in - Rational(frame) / fps * speed
    }
}
