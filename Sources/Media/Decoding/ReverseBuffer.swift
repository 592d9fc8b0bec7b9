import HalationCore

/// Plays a video backwards. Video decodes only forwards, so this decodes from a key frame on, and
/// keeps the frames until their turn comes.
package struct ReverseBuffer {
    /// The frames that are expected after the one that is asked for.
    package struct Expectation {
        /// How much earlier each cutoff is than the one before, or 0 if that varies.
        let step: Time
        /// The earliest cutoff.
        let floor: Time
        /// How much memory the frames that wait may take.
        let byteLimit: Int

        package init(step: Time, floor: Time, byteLimit: Int) {
            self.step = step
            self.floor = floor
            self.byteLimit = byteLimit
        }
    }

    private let frameLength: Time
    private let frameBytes: Int
    /// In order of time, each with the cutoffs that it is known to be right for.
    private var frames: [(cutoffs: ClosedRange<Time>, frame: Frame)] = []

    /// A seek empties the decoder's threads, so each must yield at least this many frames.
    private static let shortestRun = 12

    package init(for video: VideoInfo) {
        frameLength = 1 / (video.fps ?? 1)
        // Decoders pad their frames, which counts where those are small.
        frameBytes = video.format.byteCount + (16 << 10)
    }

    /// What `reader.frame(before:)` would give.
    package mutating func frame(
        before cutoff: Time, from reader: VideoReader, expecting expected: Expectation,
        interruption: @escaping () throws -> Void
    ) throws -> Frame {
        while frames.last.map({ $0.cutoffs.lowerBound > cutoff }) == true {
            frames.removeLast()
        }
        if let last = frames.last, last.cutoffs.contains(cutoff) { return last.frame }
        frames = []
        var time = try start(ofRunUpTo: cutoff, in: reader, expecting: expected)
        while true {
            let frame = try reader.frame(
                before: time, step: expected.step, interruption: interruption)
            // With a step, the decoder may leave out the frame that would end this one.
            let end = expected.step > 0 ? time : max(reader.nextTime ?? cutoff, time)
            frames.append((time...end, frame))
            guard end < cutoff else { return frame }
            time = expected.step > 0 ? time + expected.step : end + .instant
            time = min(time, cutoff)
        }
    }

    package mutating func removeAll() {
        frames = []
    }

    /// The first cutoff to decode: back to a key frame, if memory and the clip reach so far.
    private func start(
        ofRunUpTo cutoff: Time, in reader: VideoReader, expecting expected: Expectation
    ) throws -> Time {
        guard !reader.hasRandomAccess else { return cutoff }
        let step = expected.step > 0 ? expected.step : frameLength
        var count = min(
            max(expected.byteLimit / frameBytes - 1, 1),
            max(((cutoff - expected.floor) / step).roundedDown, 0))
        if count > Self.shortestRun {
            // A device's fault comes up again with the first frame, where software takes over.
            let key = try? reader.stream?.seekKeyFrame(
                before: cutoff - step * Rational(Self.shortestRun))
            if let key { count = min(count, ((cutoff - key) / step).roundedUp - 1) }
        }
        return cutoff - step * Rational(count)
    }
}
