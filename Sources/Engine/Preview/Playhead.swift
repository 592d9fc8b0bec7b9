/// Where a preview is in its film at each moment.
///
/// A *run* lasts from one seek, pause or change of rate to the next. Its *ticks* count from 0, one
/// for each frame's time. A paused run has tick 0 alone.
struct Playhead {
    private(set) var run = 0
    private(set) var rate = 0
    private(set) var frameCount: Int
    private(set) var fps: Rational
    let loops: Bool
    /// When tick 0 is due, in seconds. The clock stands until the run's first frame is drawn.
    var start: Double?
    /// A tick and its frame. An edit moves it, since the film's length may change.
    private var origin = (tick: 0, frame: 0)

    init(frameCount: Int, fps: Rational, loops: Bool) {
        self.frameCount = frameCount
        self.fps = fps
        self.loops = loops
    }

    mutating func beginRun(at frame: Int, rate: Int) {
        (run, self.rate, start) = (run + 1, rate, nil)
        origin = (0, frame.clamped(to: 0...frameCount - 1))
    }

    /// Moves to another film, in which a run must then begin.
    mutating func change(frameCount: Int, fps: Rational) {
        (self.frameCount, self.fps) = (frameCount, fps)
    }

    /// Goes on in a film of another length, from the frame that `tick` has now.
    mutating func carryOn(from tick: Int, frameCount count: Int) {
        origin = (tick, min(frame(atTick: tick) ?? lastFrame, count - 1))
        frameCount = count
    }

    /// The frame at which a run that does not loop ends.
    var lastFrame: Int { rate < 0 ? 0 : frameCount - 1 }

    /// Nil once the run has ended. However fast it goes, it ends on the film's first or last frame.
    func frame(atTick tick: Int) -> Int? {
        guard rate != 0 else { return tick == 0 ? origin.frame : nil }
        let frame = origin.frame + (tick - origin.tick) * rate
        guard !loops else { return (frame % frameCount + frameCount) % frameCount }
        return (frame - lastFrame) * rate.signum() < abs(rate)
            ? frame.clamped(to: 0...frameCount - 1) : nil
    }

    /// The frame that is expected after another, if the run goes on.
    @Sendable func frame(after frame: Int) -> Int? {
        var next = self
        next.origin = (0, frame)
        return next.frame(atTick: 1)
    }

    /// The last tick that has a frame.
    var lastTick: Int {
        guard rate != 0 else { return 0 }
        return loops
            ? .max : origin.tick + abs(lastFrame - origin.frame).dividedRoundingUp(by: abs(rate))
    }

    func tick(at now: Double) -> Int {
        start.map { Int(((now - $0) * fps.doubleValue).rounded(.down)) } ?? 0
    }

    /// In how many seconds a tick is due, if the clock runs.
    func wait(for tick: Int, at now: Double) -> Double? {
        start.map { $0 + Double(tick) / fps.doubleValue - now }
    }

    /// Sets the clock by the film's time that is being heard.
    mutating func follow(soundAt time: Double, now: Double) {
        guard rate == 1, let begun = start else { return }
        let expected = now - begun + Double(origin.frame - origin.tick) / fps.doubleValue
        let length = Double(frameCount) / fps.doubleValue
        start = begun + (loops ? (expected - time).remainder(dividingBy: length) : expected - time)
    }
}
