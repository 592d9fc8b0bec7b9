import HalationTestbed

/// Which of a file's channels and tracks are heard, and when.
struct SoundTrackTests {
    let workspace: Workspace

    init() throws {
        workspace = try Workspace()
    }

    private static let half = 0.5.squareRoot()

    /// A tone for each channel or track, of 1 kHz times its number from 1.
    private static func tone(_ index: Int) -> String { "0.05*sin(\(index + 1)*2000*PI*t)" }

    /// Checks the gain on the left and the right of each tone in a clip's sound.
    private func expect(
        _ clip: Clip, gains: [SIMD2<Double>], at place: SourceLocation = #_sourceLocation
    ) async throws {
        let sound = try await workspace.mix(Timeline(clips: [clip]))
        let sides = [sound, sound.map { Sound.Sample($0.y, $0.x) }].map { $0.left(0.05, 0.15) }
        for (index, expected) in gains.enumerated() {
            let found = SIMD2(sides.map { $0.amplitude(at: Double(index + 1) * 1_000) / 0.05 })
            #expect(
                all(found .> expected - 0.03) && all(found .< expected + 0.03),
                "\(index): \(found)", sourceLocation: place)
        }
    }

    @Test("Each of a recorder's unlabelled channels is heard", arguments: [3, 4, 6, 10])
    func unlabelled(count: Int) async throws {
        let tones = (0..<count).map(Self.tone).joined(separator: "|")
        try workspace.ffmpeg(Workspace.sound(tones, seconds: 0.2), "-f s16le in.raw")
        func bytes(_ value: Int, _ count: Int) -> [UInt8] {
            (0..<count).map { UInt8(value >> ($0 * 8) & 0xFF) }
        }
        let data = try workspace.bytes("in.raw")
        let format = [
            (16, 4), (1, 2), (count, 2), (48_000, 4), (96_000 * count, 4), (2 * count, 2), (16, 2),
        ]
        let parts: [[UInt8]] = [
            Array("RIFF".utf8), bytes(data.count + 36, 4), Array("WAVEfmt ".utf8),
            format.flatMap(bytes),
            Array("data".utf8), bytes(data.count, 4), data,
        ]
        try await expect(
            Clip(source: workspace.write("in.wav", bytes: parts.joined())),
            gains: [[1, 0], [0, 1]] + Array(repeating: [Self.half, Self.half], count: count - 2))
    }

    @Test("A labelled layout of any size folds down by ITU-R BS.775")
    func labelled() async throws {
        let tones = (0..<10).map(Self.tone).joined(separator: "|")
        try workspace.ffmpeg(
            Workspace.sound(tones, seconds: 0.2) + ":c=FL+FR+FC+LFE+BL+BR+SL+SR+TFL+TFR", "in.wav")
        let (left, right) = (SIMD2(Self.half, 0), SIMD2(0, Self.half))
        try await expect(
            Clip(source: workspace["in.wav"]),
            gains: [[1, 0], [0, 1], left + right, [0, 0], left, right, left, right, left, right])
    }

    private func makeTracks(_ name: String, count: Int, options: String) throws -> URL {
        let sounds = (0..<count).map { Workspace.sound(Self.tone($0), seconds: 0.2) }
        try workspace.ffmpeg(
            Workspace.numbered(rate: 25, seconds: 0.2), sounds.joined(separator: " "),
            (0...count).map { "-map \($0)" }.joined(separator: " "), options, name)
        return workspace[name]
    }

    @Test(
        "A camera's mono tracks are left and right, unless a clip names one",
        arguments: ["in.mxf", "in.mov"])
    func monoTracks(name: String) async throws {
        let clip = Clip(
            source: try makeTracks(name, count: 2, options: "-c:v mpeg2video -c:a pcm_s24le"))
        try await expect(clip, gains: [[1, 0], [0, 1]])
        try await expect(clip.changing { $0.audioTrack = 1 }, gains: [[0, 0], [1, 1]])
    }

    @Test("A track that is not played is named, and is no error in a strict export")
    func unplayed() async throws {
        let url = try makeTracks(
            "in.mkv", count: 2, options: "-ac 2 -c:a flac -metadata:s:a:1 title=Voice")
        let report = try await workspace.export(Timeline(clips: [Clip(source: url)]), to: "a.wav") {
            $0.isStrict = true
        }
        #expect(report.warnings.map(\.code) == [.unplayedTrack])
        #expect(report.warnings.first?.message.contains(#"track 1 (flac, "Voice")"#) == true)
        let chosen = Clip(source: url).changing { $0.audioTrack = 0 }
        #expect(try await workspace.export(Timeline(clips: [chosen]), to: "b.wav").warnings == [])
    }

    @Test("A track that cannot be decoded is named, and fails a strict export")
    func undecodable() async throws {
        _ = try makeTracks("in.mov", count: 1, options: "-c:a ac3")
        let bytes = try workspace.bytes("in.mov").replacing("ac-3".utf8, with: "zzzz".utf8)
            .replacing("dac3".utf8, with: "dzzz".utf8)
        let timeline = Timeline(clips: [Clip(source: try workspace.write("in.mov", bytes: bytes))])
        let error = try await failure {
            try await workspace.export(timeline, to: "out.mp4") { $0.isStrict = true }
        }
        #expect(
            error.code == .unsupportedMedia && error.message.contains("(zzzz) cannot be decoded"))
    }

    @Test("Picture and sound come from one programme")
    func programmes() async throws {
        try workspace.ffmpeg(
            "-f lavfi -i color=s=32x32:d=0.4", Workspace.sound(Self.tone(0), seconds: 0.4),
            "-f lavfi -i color=s=64x64:d=0.4", Workspace.sound(Self.tone(1), seconds: 0.4),
            "-map 0 -map 1 -map 2 -map 3 -program st=0:st=1 -program st=2:st=3 in.ts")
        #expect(try SourceInfo(probing: workspace["in.ts"]).video?.size == Size(64, 64))
        try await expect(Clip(source: workspace["in.ts"]), gains: [[0, 0], [1, 1]])
    }

    @Test(
        "PCM in MP4 has the depth and the order that its own box gives",
        arguments: ["s24be", "s24le", "s16le", "f32le"])
    func isoPCM(format: String) async throws {
        _ = try makeTracks("in.mov", count: 1, options: "-c:a pcm_\(format)")
        var bytes = try workspace.bytes("in.mov")
        let start = try #require(bytes.ranges(of: "stsd".utf8).last).upperBound + 8
        let length = bytes[start...].prefix(4).bigEndian
        let depth = try #require(UInt8(format.filter(\.isNumber)))
        // An entry of version 0 that says 16 bits, its `pcmC`, and free space for the rest.
        let parts: [[UInt8]] = [
            Array((format.hasPrefix("f") ? "fpcm" : "ipcm").utf8), [0, 0, 0, 0, 0, 0, 0, 1],
            Array(repeating: 0, count: 8),
            [0, 1, 0, 16, 0, 0, 0, 0, 0xBB, 0x80, 0, 0, 0, 0, 0, 14], Array("pcmC".utf8),
            [0, 0, 0, 0, format.hasSuffix("le") ? 1 : 0, depth, 0, 0, 0, UInt8(length - 50)],
            Array("free".utf8),
        ]
        bytes.replaceSubrange(start + 4..<start + 58, with: parts.joined())
        try await expect(
            Clip(source: workspace.write("in.mp4", bytes: bytes)), gains: [[1, 1], [0, 0]])
    }

    @Test(
        "A layer of sound starts on its own sample, whatever the rate",
        arguments: [0.505, 0.019, -0.4817] as [Time])
    func layerStart(time: Time) async throws {
        let layer = try workspace.soundClip("in.wav", "0.5*gte(n,480)", seconds: 0.2).changing {
            $0.at = time
        }
        let sound = try await workspace.mix(
            Timeline(output: Output(fps: 25), clips: [.silence(1)], layers: [layer]))
        #expect(
            sound.firstIndex { $0.x > 0.25 } == ((time < 0 ? time + 1 : time) * 48_000).rounded
                + 480)
    }
}
