import HalationCore
import HalationTimeline

/// How many frames a clip lasts, and which moments of its source they show. Neither depends on
/// where the clip stands in the film.
struct ClipTiming {
    let frameCount: Int
    let clock: SourceClock
    private(set) var warning: HalationError?

    /// A still, a colour or a title with no length of its own.
    static let stillDuration: Time = 5
    /// In seconds. Far beyond this, sums of times saturate, and a frame could end before it starts.
    static let sourceTimes = 0.0...1e8

    /// `end` is where the source ends, if it does, and `room` the frames that are left for a layer.
    init(
        _ clip: Clip, place: String, end: Time?, sourceRate: Rational?, fps: Rational, room: Int?
    ) throws {
        try Self.check(clip, place: place, end: end, isLayer: room != nil)
        func frames(_ duration: Time) -> Int { max((duration * fps).rounded, 1) }
        if !clip.speedKeyframes.isEmpty {
            let ramp = try SpeedRamp(clip.speedKeyframes, place: "\(place).speed")
            let played = try Self.length(of: clip, on: ramp, place: place, end: end, fps: fps).map(
                frames)
            let filled = clip.duration.map(frames) ?? room ?? frames(Self.stillDuration)
            frameCount = clip.loop ? filled : played ?? filled
            let period = played ?? frameCount
            let reach = Time(rounding: ramp.distance(after: (Rational(period) / fps).seconds)) ?? 0
            clock = SourceClock(
                start: clip.reverse ? clip.in + reach - 1 / fps : clip.in,
                step: clip.reverse ? -1 / fps : 1 / fps, tolerance: 0, period: period, ramp: ramp,
                maxTolerance: sourceRate.map { 0.5 / $0 })
            return
        }
        let isFrozen = clip.speed == 0
        let step = (isFrozen ? 1 : clip.speed) / fps
        let tolerance = min(step, sourceRate.map { 1 / $0 } ?? step) / 2

        var out =
            clip.out
            ?? (clip.loop || isFrozen ? nil : clip.duration.map { clip.in + $0 * clip.speed })
        if let end, let asked = out, asked > end {
            out = end
            // A length that was rounded up when it was typed deserves no warning.
            if asked - end > tolerance {
                warning = HalationError(
                    .pastEnd,
                    "\(asked.inWords) is past the end of the source, so the clip ends at "
                        + "\(end.inWords)",
                    place: "\(place).\(clip.out == nil ? "duration" : "out")")
            }
        }
        let played = isFrozen ? nil : (out ?? end).map { frames(($0 - clip.in) / clip.speed) }
        let filled = clip.duration.map(frames) ?? room ?? frames(Self.stillDuration)
        frameCount = clip.loop ? filled : played ?? filled
        let period = played ?? frameCount
        clock = SourceClock(
            start: clip.reverse && !isFrozen ? clip.in + step * Rational(period - 1) : clip.in,
            step: isFrozen ? 0 : clip.reverse ? -step : step, tolerance: tolerance,
            period: period)
    }

    /// How long a clip with a ramp plays, if that is settled.
    private static func length(
        of clip: Clip, on ramp: SpeedRamp, place: String, end: Time?, fps: Rational
    ) throws -> Time? {
        func time(until out: Time) -> Time? {
            Time(rounding: ramp.time(after: (out - clip.in).seconds))
        }
        let asked = clip.out.flatMap(time) ?? (clip.loop ? nil : clip.duration)
        guard let most = end.flatMap(time) else { return asked }
        guard asked ?? ramp.end <= most + 1 / fps else {
            throw HalationError(
                .invalidValue,
                "at these speeds the source ends after \(most.inWords), and the clip asks for "
                    + "\((asked ?? ramp.end).inWords)",
                place: "\(place).speed")
        }
        return min(asked ?? most, most)
    }

    private static func check(_ clip: Clip, place: String, end: Time?, isLayer: Bool) throws {
        func require(_ condition: Bool, _ key: String, _ message: @autoclosure () -> String) throws
        {
            guard !condition else { return }
            throw HalationError(.invalidValue, message(), place: "\(place).\(key)")
        }
        try require(clip.in >= 0, "in", "this must not be negative")
        try require(
            end.map { clip.in < $0 } ?? true, "in",
            "\(clip.in.inWords) is past the end of the source, which lasts \(end?.inWords ?? "")")
        try require(
            clip.out.map { $0 > clip.in } ?? true, "out",
            "this must be after \"in\", which is \(clip.in.inWords)")
        try clip.in.seconds.checked(within: sourceTimes, place: "\(place).in")
        try require(clip.duration.map { $0 > 0 } ?? true, "duration", "this must be above 0")
        try require(
            clip.out == nil || clip.duration == nil || clip.loop, "duration",
            "a clip has either \"out\" or \"duration\", unless it loops")
        try require(
            clip.speed == 0 || (0.1...16).contains(clip.speed), "speed",
            "this must be from 0.1 to 16, or 0 to freeze, not \(clip.speed)")
        try require(
            clip.speed != 0 || clip.duration != nil, "speed", "a frozen clip needs a \"duration\"")
        try require(
            clip.speedKeyframes.isEmpty || (clip.audioLead == 0 && clip.audioTail == 0), "speed",
            "a clip whose speed changes has no \"audioLead\" or \"audioTail\"")
        try require(
            !clip.loop || isLayer || clip.duration != nil, "loop",
            "a main clip that loops needs a \"duration\"")
        let length = clip.duration ?? (end == nil ? clip.out.map { $0 - clip.in } : nil)
        guard length.map({ $0 <= Limits.duration }) ?? true else {
            throw HalationError(
                .limitExceeded, "it lasts longer than the limit of 24 hours", place: place)
        }
        if end == nil { try clip.out?.seconds.checked(within: sourceTimes, place: "\(place).out") }
    }
}
