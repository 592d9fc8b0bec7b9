/// A stretch of sound. A sample is one moment, and has a value for each channel.
///
/// Its loops count by hand, since without optimisation ranges are too slow for every sample.
package struct Samples: Equatable, Sendable {
    package let channels: Int
    /// The channels of the first sample, then those of the next.
    package var values: [Float]

    package init(values: [Float] = [], channels: Int) {
        self.values = values
        self.channels = channels
    }

    package init(silence count: Int, channels: Int) {
        self.init(values: Array(repeating: 0, count: count * channels), channels: channels)
    }

    package var count: Int { values.count / channels }
    package var isEmpty: Bool { values.isEmpty }

    /// The samples in a range, as far as it has them.
    package subscript(range: Range<Int>) -> Samples {
        guard range != 0..<count else { return self }
        return Samples(values: Array(values[places(of: range)]), channels: channels)
    }

    /// Where the values of some samples lie.
    package func places(of range: Range<Int>) -> Range<Int> {
        (range.lowerBound * channels..<range.upperBound * channels).clamped(to: values.indices)
    }

    package static func += (samples: inout Samples, more: Samples) {
        samples.values += more.values
    }

    /// Writes other samples over its own from one of them on, as far as both reach.
    package mutating func replace(from start: Int, with other: Samples) {
        let own = places(of: start..<start + other.count)
        if !own.isEmpty { values[own] = other.values[own.moved(by: -start * channels)] }
    }

    /// Adds other samples to its own from one of them on. They must fit.
    package mutating func add(_ other: Samples, from start: Int = 0) {
        let count = other.values.count
        precondition(start >= 0 && start * channels + count <= values.count)
        withValues(from: start) { sum in
            other.values.withUnsafeBufferPointer { added in
                var index = 0
                while index < count {
                    sum[index] += added[index]
                    index += 1
                }
            }
        }
    }

    /// Multiplies each sample of a range by its own gain.
    package mutating func scale(_ range: Range<Int>, by gain: (Int) -> Float) {
        let (range, channels) = (range.clamped(to: 0..<count), channels)
        withValues(from: 0) { values in
            var (sample, index) = (range.lowerBound, range.lowerBound * channels)
            while sample < range.upperBound {
                let factor = gain(sample)
                sample += 1
                while index < sample * channels {
                    values[index] *= factor
                    index += 1
                }
            }
        }
    }

    /// Fades from other samples to its own, over their length from one of its own on.
    package mutating func fade(from old: Samples, at start: Int = 0) {
        for (index, value) in zip(places(of: start..<start + old.count), old.values) {
            let fraction = Float(index / channels - start) / Float(old.count)
            values[index] = value + (values[index] - value) * fraction
        }
    }

    package func reversed() -> Samples {
        var result = self
        result.values.reverse()
        // That has also turned each sample's channels round.
        let (count, channels) = (values.count, channels)
        result.withValues(from: 0) { values in
            for offset in 0..<channels / 2 {
                var (low, high) = (offset, channels - 1 - offset)
                while high < count {
                    (values[low], values[high]) = (values[high], values[low])
                    (low, high) = (low + channels, high + channels)
                }
            }
        }
        return result
    }

    /// The same sound in other channels, given the gains in those for each of its own.
    package func mixed(by gains: [[Float]]) -> Samples {
        var result = Samples(silence: count, channels: gains[0].count)
        let (count, from, to) = (count, channels, result.channels)
        result.withValues(from: 0) { sums in
            values.withUnsafeBufferPointer { values in
                for (source, row) in gains.enumerated() {
                    for (target, gain) in row.enumerated() where gain != 0 {
                        var sample = 0
                        while sample < count {
                            sums[sample * to + target] += values[sample * from + source] * gain
                            sample += 1
                        }
                    }
                }
            }
        }
        return result
    }

    private mutating func withValues(
        from sample: Int, _ body: (UnsafeMutablePointer<Float>) -> Void
    ) {
        let offset = sample * channels
        values.withUnsafeMutableBufferPointer { $0.baseAddress.map { body($0 + offset) } }
    }
}
