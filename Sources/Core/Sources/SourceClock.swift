/// Which moments of a source a run of output frames shows.
///
/// Frame `k` shows the last source frame that starts before `cutoff(k)`.
package struct SourceClock: Hashable, Sendable {
    /// The source time of frame 0.
    package var start: Time
    /// Source time from one frame to the next: zero in a freeze, negative in reverse.
    package var step: Time
    /// Half a step is allowed, so that rounding in the container never picks a frame's neighbour.
    package var tolerance: Time
    /// The number of frames after which the run starts again.
    package var period: Int

    package init(start: Time, step: Time, tolerance: Time, period: Int) {
        self.start = start
        self.step = step
        self.tolerance = tolerance
        self.period = period
    }

    package func cutoff(_ frame: Int) -> Time {
        start + step * Rational(frame % period) + tolerance
    }
}
