import HalationCore
import HalationTimeline

/// A speed that moves through keyframes. Times are seconds from its clip's start.
package struct SpeedRamp: Hashable, Sendable {
    private let keys: [Keyframe<Double>]
    /// The integral from the first key to each.
    private var sums = [0.0]

    init(_ keys: [Keyframe<Double>], place: String) throws {
        _ = try Curve(Animated(keyframes: keys), place: place, within: 0.1...16)
        self.keys = keys
        for index in keys.indices.dropFirst() {
            sums.append(sums[index - 1] + integral(from: index - 1, to: keys[index].at.seconds))
        }
    }

    /// The time of its last key.
    var end: Time { keys[keys.count - 1].at }

    /// How far its source has played.
    package func distance(after time: Double) -> Double { sum(until: time) - sum(until: 0) }

    /// When its source has played so far.
    func time(after distance: Double) -> Double {
        var (low, high) = (min(distance * 10, 0), max(distance * 10, 0))
        for _ in 0..<64 {
            let middle = (low + high) / 2
            if self.distance(after: middle) < distance { low = middle } else { high = middle }
        }
        return high
    }

    private func sum(until time: Double) -> Double {
        let index = max(keys.partitionPoint { $0.at.seconds > time } - 1, 0)
        return sums[index] + integral(from: index, to: time)
    }

    private func integral(from index: Int, to time: Double) -> Double {
        let (key, length) = (keys[index], time - keys[index].at.seconds)
        guard length > 0, index + 1 < keys.count, key.ease != .hold else {
            return key.value * length
        }
        let next = keys[index + 1]
        let fraction = length / (next.at - key.at).seconds
        // The mean of the ease's progress so far.
        let mean = key.ease == .smooth ? fraction * fraction * (1 - fraction / 2) : fraction / 2
        return (key.value + (next.value - key.value) * mean) * length
    }
}
