import HalationCore
import HalationJSON

/// A `RationalTime`: a count of frames or samples, and how many make a second.
///
/// OpenTimelineIO keeps both as floating-point numbers. They are made exact here, once, since
/// dividing and truncating them would pick the wrong frame at NTSC rates.
struct OTIOTime {
    let seconds: Time
    let rate: Rational

    /// Far beyond any timecode, and small enough that no count of frames overflows.
    private static let secondsLimit = 1e7

    init(_ seconds: Time, rate: Rational) {
        self.seconds = seconds
        self.rate = rate
    }

    init(_ reader: JSONReader) throws {
        let value = try reader.required("value").number()
        rate = try Self.rate(reader.required("rate"))
        let rough = value / rate.doubleValue
        guard abs(rough) <= Self.secondsLimit else {
            throw reader.error(.limitExceeded, "this time is far beyond the limit of 24 hours")
        }
        let nanoseconds = Time(Int((rough * 1e9).rounded()), 1_000_000_000)
        seconds = Rational(simplest: value).map { [rate] in $0 / rate } ?? nanoseconds
    }

    /// A rate, where 23.976 and 23.98 are short for 24000/1001.
    static func rate(_ reader: JSONReader) throws -> Rational {
        let value = try reader.number()
        guard (0.001...1e9).contains(value),
            let plain = Rational(simplest: value) ?? Rational(rounding: value)
        else { throw reader.mismatch("a rate above 0") }
        let ntsc = Rational((plain * 1.001).rounded * 1_000, 1_001)
        return plain.denominator > 1 && abs(ntsc.doubleValue / value - 1) < 2e-4 ? ntsc : plain
    }
}

extension OTIOTime: JSONWritable {
    var json: JSON {
        JSON([
            "OTIO_SCHEMA": "RationalTime.1", "rate": rate.doubleValue,
            "value": (seconds * rate).doubleValue,
        ])
    }
}

/// A `TimeRange`.
struct OTIORange {
    let start: OTIOTime
    let duration: OTIOTime

    init(start: Time, duration: Time, rate: Rational) {
        self.start = OTIOTime(start, rate: rate)
        self.duration = OTIOTime(duration, rate: rate)
    }

    init(_ reader: JSONReader) throws {
        start = try OTIOTime(reader.required("start_time"))
        duration = try OTIOTime(reader.required("duration"))
        guard duration.seconds >= 0 else {
            throw reader.error(.invalidValue, "its duration must not be negative")
        }
    }

    var seconds: Range<Time> { Range(between: start.seconds, start.seconds + duration.seconds) }
}

extension OTIORange: JSONWritable {
    var json: JSON {
        JSON(["OTIO_SCHEMA": "TimeRange.1", "duration": duration, "start_time": start])
    }
}

extension Range<Time> {
    /// The ends may come in either order, as they do in reverse, or after a sum has been rounded.
    init(between one: Time, _ other: Time) {
        self = Swift.min(one, other)..<Swift.max(one, other)
    }
}

extension Rational {
    /// The fraction that `value` stands for, if it has a denominator of at most NTSC's 1001.
    init?(simplest value: Double) {
        for denominator in 1...1_001 {
            let scaled = value * Double(denominator)
            guard abs(scaled - scaled.rounded()) < 1e-7 else { continue }
            guard let numerator = Int(exactly: scaled.rounded()) else { return nil }
            self.init(numerator, denominator)
            return
        }
        return nil
    }
}
