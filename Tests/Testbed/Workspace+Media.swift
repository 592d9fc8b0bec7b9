// Sources that FFmpeg makes, and FFmpeg's view of what Halation wrote.
extension Workspace {
    /// Long groups of pictures with B-frames, which make seeking hard.
    package static let longGOP =
        "-c:v libx264 -preset veryfast -crf 12 -threads 1 -g 48 -bf 3 -sc_threshold 0"

    /// A 64x64 source for FFmpeg in which each frame shows its number plus `first`, as 16 squares
    /// for its bits.
    package static func numbered(rate: Rational = 30, seconds: Double, first: Int = 0) -> String {
        let bit = "mod(floor((N+\(first))/pow(2,X+4*Y)),2)"
        return
            "-f lavfi -i color=s=4x4:r=\(rate):d=\(seconds),format=yuv444p,geq='32+192*\(bit)':128:128,"
            + "scale=64:64:flags=neighbor,format=yuv420p"
    }

    /// A source for FFmpeg of the sound that an expression in `t` gives.
    package static func sound(_ expression: String, seconds: Double, rate: Int = 48_000) -> String {
        "-f lavfi -i aevalsrc='\(expression)':s=\(rate):d=\(seconds)"
    }

    /// Makes a clip whose frames show their numbers, with a sound if one is given.
    @discardableResult
    package func makeClip(
        _ name: String, rate: Rational = 30, seconds: Double, first: Int = 0, sound: String? = nil,
        options: String = longGOP
    ) throws -> URL {
        try ffmpeg(
            Self.numbered(rate: rate, seconds: seconds, first: first)
                + ",setparams=colorspace=bt709",
            sound.map { Self.sound($0, seconds: seconds) } ?? "",
            options, "-colorspace bt709 file:\(name)")
        // The kernel's coarse clock can give two tests' equal clips one time. They would then share
        // their segments in the common cache, and one of the tests would decode nothing.
        try FileManager.default.setAttributes(
            [.modificationDate: Date.now], ofItemAtPath: self[name].path)
        return self[name]
    }

    /// The number that each frame of a file shows.
    package func frameNumbers(_ name: String) throws -> [Int] {
        let squares = try pixels(name, as: "gray", filter: "scale=4:4:flags=area")
        return stride(from: 0, to: squares.count, by: 16).map { start in
            (0..<16).reduce(0) { $0 | (squares[start + $1] > 128 ? 1 << $1 : 0) }
        }
    }

    /// All the frames of a file as raw bytes in a pixel format.
    package func pixels(
        _ name: String, as format: String, filter: String = "null"
    ) throws
        -> [UInt8]
    {
        try ffmpeg(
            "-xerror -i file:\(name) -map 0:v:0 -vf \(filter) -fps_mode passthrough -pix_fmt \(format) -f rawvideo -"
        ).bytes
    }

    /// A file's sound as stereo at 48 kHz.
    package func samples(_ name: String) throws -> [Sound.Sample] {
        try ffmpeg("-xerror -i file:\(name) -map 0:a:0 -ac 2 -ar 48000 -f f32le -").bytes
            .withUnsafeBytes { bytes in
                stride(from: 0, to: bytes.count, by: 8).map {
                    bytes.loadUnaligned(fromByteOffset: $0, as: Sound.Sample.self)
                }
            }
    }

    /// What ffprobe says of a stream, such as `v:0`, and of the file's tags.
    package func facts(_ name: String, stream: String = "v:0") throws -> [String: String] {
        let query =
            "-v error -select_streams \(stream) -show_streams -show_entries format_tags -of default=nw=1"
        let lines = try run(["ffprobe"] + query.words + ["file:\(name)"]).output.split(
            separator: "\n")
        let pairs = lines.map { $0.split(separator: "=", maxSplits: 1).map(String.init) }.filter {
            $0.count == 2
        }
        return Dictionary(pairs.map { ($0[0], $0[1]) }) { $1 }
    }

    /// Starts the `halation` command in the folder.
    package func start(
        _ arguments: [String], environment: [String: String] = [:], input: String = ""
    ) throws -> Subprocess {
        let folders = [
            "XDG_CACHE_HOME": TestDevice.cacheFolder.path, "XDG_CONFIG_HOME": self["config"].path,
        ]
        return try Subprocess(
            [Self.halation.path] + arguments, in: folder,
            environment: folders.merging(environment) { $1 }, input: input)
    }

    /// Runs the `halation` command to its end, however that is. The line is split at its spaces.
    @discardableResult
    package func halation(
        _ line: String, environment: [String: String] = [:], input: String = ""
    )
        throws -> Subprocess.Outcome
    {
        try start(line.words, environment: environment, input: input).wait()
    }

    /// Exports a timeline into the folder through the library.
    @discardableResult
    package func export(
        _ timeline: Timeline, to name: String, on device: TestDevice = .quickest,
        configure: (inout ExportSettings) -> Void = { _ in }
    ) async throws -> ExportReport {
        var settings = ExportSettings()
        configure(&settings)
        let engine = try device.engine()
        return try await engine.export(engine.build(timeline), to: self[name], settings: settings)
    }
}

extension Sound {
    /// One moment's left and right.
    package typealias Sample = SIMD2<Float>
}
