import Glibc
import HalationCore

/// Runs sound effects through libavfilter, one stretch of sound at a time.
package struct SoundEffectChain: Sendable {
    /// How many samples late the filters give their sound.
    package let latency: Int
    private let filters: String

    /// No version of libav says by how much `afftdn` delays, so a click is sent through it.
    private static let denoisingLatency = Result {
        var click = Samples(silence: Sound.rate / 2, channels: 1)
        click.values[Sound.rate / 4] = 1
        let heard = try SoundFilter("afftdn=nr=0.01", channels: 1).filter(click).values
        return (heard.indices.max { heard[$0] < heard[$1] } ?? 0) - Sound.rate / 4
    }

    package init(_ uses: [SoundEffect.Use]) throws {
        filters = uses.map(Self.filter).joined(separator: ",")
        latency = try uses.filter { $0.effect == .denoise }.map { _ in
            try Self.denoisingLatency.get()
        }.reduce(0, +)
    }

    /// What fresh filters make of some samples. The result is `latency` samples shorter.
    package func run(on samples: Samples) throws -> Samples {
        let filter = try SoundFilter(filters, channels: samples.channels)
        var result = Samples(channels: samples.channels)
        // Small frames stay in the processor's cache from one filter to the next.
        for start in stride(from: 0, to: samples.count, by: 4_800) {
            var block = samples[start..<start + 4_800]
            block.silenceNonNumbers()
            result += try filter.filter(block)
        }
        result += try filter.filter(nil)
        return result[latency..<max(samples.count, latency)]
    }

    /// Only numbers that have been checked go into this text.
    private static func filter(_ use: SoundEffect.Use) -> String {
        func value(_ name: String) -> Double { use.values[name] ?? 0 }
        func gain(_ decibels: Double) -> Double { pow(10, decibels / 20) }
        let times = "attack=\(value("attack")):release=\(value("release")):link=maximum"
        return switch use.effect {
        case .highpass, .lowpass: "\(use.effect.name)=f=\(value("hz")):precision=f64"
        case .eq: "equalizer=f=\(value("hz")):t=q:w=\(value("q")):g=\(value("gain")):precision=f64"
        case .compress:
            "acompressor=threshold=\(gain(value("threshold"))):ratio=\(value("ratio")):"
                + "makeup=\(gain(value("gain"))):\(times)"
        case .gate:
            "agate=threshold=\(gain(value("threshold"))):ratio=10:range=\(gain(-value("reduction"))):\(times)"
        case .deess: "deesser=i=\(value("amount"))"
        default: "afftdn=nr=\(value("reduction")):nf=\(value("floor"))"
        }
    }
}

extension Samples {
    /// A damaged source can decode to values that are no numbers, and which would spread.
    package mutating func silenceNonNumbers() {
        guard !isEmpty, !peaks(inCellsOf: count)[0].isFinite else { return }
        values = values.map { $0.isFinite ? $0 : 0 }
    }
}
