import HalationTestbed

// Sound files to mix, and measurements of what comes out.
extension Workspace {
    /// A layer that plays an expression in `t`, from a file in floating point.
    func soundClip(
        _ name: String, _ expression: String, seconds: Double, rate: Int = 48_000
    ) throws -> Clip {
        try ffmpeg(Self.sound(expression, seconds: seconds, rate: rate), "-c:a pcm_f32le", name)
        return Clip(source: self[name])
    }

    /// The sound of a timeline at 30 frames a second, unless it has a rate.
    func mix(
        _ timeline: Timeline, configure: (inout ExportSettings) -> Void = { _ in }
    )
        async throws
        -> [Sound.Sample]
    {
        var timeline = timeline
        timeline.output.fps = timeline.output.fps ?? 30
        try await export(timeline, to: "mix.wav") {
            $0.replaces = true
            configure(&$0)
        }
        return try samples("mix.wav")
    }

    /// Renders the text of a timeline with the command.
    func render(
        _ timeline: String, to name: String, at place: SourceLocation = #_sourceLocation
    ) throws {
        try write("film.json", timeline)
        let run = try halation("render film.json --force -o \(name)")
        try #require(run.status == 0, "\(run.errors)", sourceLocation: place)
    }

    /// Each channel of a file's sound, as it is stored.
    func channels(_ name: String) throws -> [[Double]] {
        let count = try #require(try facts(name, stream: "a:0")["channels"].flatMap { Int($0) })
        return try ffmpeg("-i \(name) -map 0:a:0 -f f64le -").bytes.withUnsafeBytes { bytes in
            (0..<count).map { channel in
                stride(from: channel * 8, to: bytes.count, by: count * 8).map {
                    bytes.loadUnaligned(fromByteOffset: $0, as: Double.self)
                }
            }
        }
    }
}

extension Clip {
    static func silence(_ duration: Time) -> Clip { Clip(color: .black, duration: duration) }
}

/// One step of 16-bit sound.
let soundStep = 1.0 / 32_768

extension [Sound.Sample] {
    /// The left side between two times.
    func left(_ start: Double = 0, _ end: Double = 86_400) -> [Double] {
        let range = Int((start * 48_000).rounded())..<Int((end * 48_000).rounded())
        return self[range.clamped(to: indices)].map { Double($0.x) }
    }

    /// How far the left side strays from a function of time, between two times.
    func error(_ start: Double, _ end: Double, against expected: (Double) -> Double) -> Double {
        let first = (start * 48_000).rounded()
        return left(start, end).enumerated().map {
            abs($1 - expected((first + Double($0)) / 48_000))
        }.max() ?? .infinity
    }
}

extension [Double] {
    var peak: Double { map(abs).max() ?? .nan }

    /// The largest step from one sample to the next, which a click makes large.
    var steepest: Double { zip(dropFirst(), self).map(-).peak }

    /// The frequency of a tone, from how often it rises through zero.
    var frequency: Double {
        let rises = indices.dropFirst().filter { self[$0 - 1] < 0 && self[$0] >= 0 }
        guard let first = rises.first, let last = rises.last else { return 0 }
        return Double(rises.count - 1) * 48_000 / Double(last - first)
    }

    /// The amplitude of one tone among others.
    func amplitude(at frequency: Double) -> Double {
        var (real, imaginary) = (0.0, 0.0)
        for (index, value) in enumerated() {
            let angle = 2 * Double.pi * frequency * Double(index) / 48_000
            real += value * cos(angle)
            imaginary += value * sin(angle)
        }
        return 2 * hypot(real, imaginary) / Double(count)
    }
}

func sine(_ frequency: Double, at time: Double) -> Double { sin(2 * .pi * frequency * time) }
