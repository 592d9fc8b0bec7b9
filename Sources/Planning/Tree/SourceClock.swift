import HalationCore

/// Which moments of a source a run of output frames shows.
///
/// Frame `k` shows the last source frame that starts before `cutoff(k)`.
package struct SourceClock: Hashable, Sendable {
    /// The source time of frame 0.
    package var start: Time
    /// Source time from one frame to the next: zero in a freeze, negative in reverse. With a ramp,
    /// this and `start` are those of the source's own speed.
    package var step: Time
    /// Half a step is allowed, so that rounding in the container never picks a frame's neighbour.
    package var tolerance: Time
    /// The number of frames after which the run starts again.
    package var period: Int
    package var ramp: SpeedRamp?
    /// Half a frame of the source, which a ramp's tolerance never passes.
    var maxTolerance: Time?

    package func cutoff(_ frame: Int) -> Time {
        let span = span(ofFrame: frame % period)
        guard ramp != nil else { return span.lowerBound + tolerance }
        let half = (span.upperBound - span.lowerBound) / 2
        return span.lowerBound + min(half, maxTolerance ?? half)
    }

    /// The source time at which a frame starts.
    func time(ofFrame frame: Int) -> Time { span(ofFrame: frame % period).lowerBound }

    /// The latest source time that it reaches.
    var end: Time { span(ofFrame: step < 0 ? 0 : period - 1).upperBound }

    private func span(ofFrame frame: Int) -> Range<Time> {
        let ends = [frame, frame + 1].map { frame -> Time in
            let plain = step.magnitude * Rational(frame)
            return ramp.flatMap { Time(rounding: $0.distance(after: plain.seconds)) } ?? plain
        }
        return step < 0
            ? start - step - ends[1]..<start - step - ends[0] : start + ends[0]..<start + ends[1]
    }
}
