import FoundationEssentials

/// The work of one decoding thread: a clip, or a run of cuts that follow each other in one file.
struct Feed: Sendable {
    /// A clip, and the film's frames that are wanted of it.
    typealias Leg = (clip: Int, frames: Range<Int>)

    private(set) var legs: [Leg]
    /// Whether a feed that starts soon after reads the same file, and can take over its decoder.
    private(set) var handsOnReader = false
    /// About how much memory its decoder and its queue take.
    let byteCount: Int

    /// How many decoded frames wait for the renderer.
    static let queueLength = 3
    /// Up to this gap, decoding on to the next cut is cheaper than seeking to it.
    private static let longestGap: Time = 2

    var start: Int { legs[0].frames.lowerBound }
    var end: Int { legs[legs.count - 1].frames.upperBound }

    /// The feeds that some of a film's frames need, in order of their starts.
    static func all(for composition: Composition, frames: Range<Int>, threads: Int) -> [Feed] {
        let clips = composition.clips
        var feeds: [Feed] = []
        for (index, clip) in clips.enumerated()
        where clip.needsFrames && clip.frames.overlaps(frames) {
            let leg = (index, clip.frames.clamped(to: frames))
            let isMain = index < composition.timeline.clips.count
            if isMain, feeds.last?.legs.last?.clip == index - 1, clips[index - 1].leads(into: clip)
            {
                feeds[feeds.count - 1].legs.append(leg)
            } else {
                feeds.append(Feed(legs: [leg], byteCount: clip.decodingBytes(threads: threads)))
            }
        }
        feeds.sort { $0.start < $1.start }
        let files = feeds.map { clips[$0.legs[0].clip].source?.url }
        for index in feeds.indices {
            feeds[index].handsOnReader = files[index...].dropFirst().prefix(6).contains(
                files[index])
        }
        return feeds
    }

    fileprivate static func isNear(_ start: Time, after end: Time) -> Bool {
        start >= end && start - end < longestGap
    }
}

extension PlacedClip {
    fileprivate func leads(into next: PlacedClip) -> Bool {
        guard case .video = picture, source?.url == next.source?.url,
            frames.upperBound == next.frames.lowerBound
        else { return false }
        return Feed.isNear(next.clock.cutoff(0), after: clock.cutoff(frames.count - 1))
    }

    /// A decoder holds a frame for each of its threads, and some that others refer to.
    func decodingBytes(threads: Int) -> Int {
        switch picture {
        case .video(let video): video.format.byteCount * (threads + 6 + Feed.queueLength)
        case .still(let video): video.format.byteCount * 2
        default: 0
        }
    }
}
