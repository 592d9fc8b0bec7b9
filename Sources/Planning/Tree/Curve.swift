import HalationCore
import HalationTimeline

/// Keyframes that have been checked, with their values as numbers.
struct Curve: Sendable {
    private let keys: [(at: Double, value: SIMD4<Double>, ease: Ease)]
    let isConstant: Bool
    /// The most that its first number comes to.
    let highest: Double

    init(_ value: SIMD4<Double>) {
        keys = [(0, value, .hold)]
        (isConstant, highest) = (true, value.x)
    }

    /// A curve of discrete values holds each until the next.
    init<Value>(
        _ animated: Animated<Value>, place: String, isDiscrete: Bool = false,
        convert: (Value) throws -> SIMD4<Double>
    ) throws {
        let frames = animated.keyframes
        guard !frames.isEmpty else {
            throw HalationError(.invalidValue, "it needs at least one keyframe", place: place)
        }
        keys = try frames.enumerated().map { index, key in
            try locating(place: frames.count == 1 ? place : "\(place)[\(index)]") {
                guard index == 0 || key.at >= frames[index - 1].at else {
                    throw HalationError(.invalidValue, "keyframes must be in order of time")
                }
                return (key.at.seconds, try convert(key.value), isDiscrete ? .hold : key.ease)
            }
        }
        isConstant = keys.allSatisfy { [first = keys[0].value] in $0.value == first }
        highest = keys.map(\.value.x).max() ?? 0
    }

    /// A curve of one number, which must stay within `range`.
    init(_ animated: Animated<Double>, place: String, within range: ClosedRange<Double>) throws {
        try self.init(animated, place: place) { SIMD4(try $0.checked(within: range), 0, 0, 0) }
    }

    /// The same for two numbers.
    init(
        _ animated: Animated<SIMD2<Double>>, place: String, within range: ClosedRange<Double>
    ) throws {
        try self.init(animated, place: place) {
            SIMD4(try $0.x.checked(within: range), try $0.y.checked(within: range), 0, 0)
        }
    }

    /// The second from which its value holds.
    var end: Double { isConstant ? 0 : keys[keys.count - 1].at }

    /// The value at `time` seconds into the clip.
    func value(at time: Double) -> SIMD4<Double> {
        let next = keys.partitionPoint { $0.at > time }
        guard next > 0, next < keys.count else { return keys[max(next - 1, 0)].value }
        let (from, to) = (keys[next - 1], keys[next])
        let progress = from.ease.progress(after: (time - from.at) / (to.at - from.at))
        return from.value + (to.value - from.value) * progress
    }
}

extension Double {
    /// The number itself, or an error that gives the range.
    @discardableResult
    func checked(within range: ClosedRange<Double>, place: String? = nil) throws -> Double {
        guard range.contains(self) else {
            throw HalationError(
                .invalidValue,
                "this must be from \(range.lowerBound.formatted(upTo: 6)) to "
                    + "\(range.upperBound.formatted(upTo: 6)), not \(formatted(upTo: 6))",
                place: place)
        }
        return self
    }
}
