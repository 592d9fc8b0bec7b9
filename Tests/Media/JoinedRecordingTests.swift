import HalationTestbed

/// Files that are several recordings, one after another.
struct JoinedRecordingTests {
    let workspace: Workspace

    init() throws {
        workspace = try Workspace()
    }

    /// Recordings of a second in one file, each with its options. Each has a tone in its second half.
    private func join(_ name: String, _ parts: [String]) throws -> URL {
        let bytes = try parts.enumerated().map { index, options in
            try workspace.makeClip(
                name, rate: 25, seconds: 1, first: index * 25,
                sound: "0.5*sin(2000*PI*t)*gte(t,0.5)", options: options)
            return try workspace.bytes(name)
        }
        return try workspace.write(name, bytes: bytes.joined())
    }

    private static let mpeg2 = "-c:v mpeg2video -q:v 2 -bf 2 -g 12 -c:a mp2"
    private static let h264 = "-c:v libx264 -crf 12 -g 12 -c:a mp2"

    @Test(
        "They play straight on, whole and from any frame, with their sound in step",
        arguments: [
            ("in.vob", [mpeg2, mpeg2, mpeg2]),
            ("in.ts", [h264, h264 + " -mpegts_start_pid 512", h264]),
            (
                "in.ts",
                [h264, h264 + " -mpegts_start_pid 512 -mpegts_service_id 7 -map 1 -map 0", h264]
            ),
            ("in.ts", [mpeg2, h264 + " -mpegts_start_pid 512", mpeg2]),
            ("in.mkv", [h264, h264 + " -coder 0", h264]),
            ("in.webm", Array(repeating: "-c:v libvpx -crf 4 -c:a libopus -live 1", count: 3)),
        ])
    func straightOn(name: String, parts: [String]) async throws {
        let url = try join(name, parts)
        let clips = [
            Clip(source: url), Clip(source: url, in: 1.88, out: 2.12),
            Clip(source: url, in: 0.96, out: 1.04),
        ]
        let report = try await workspace.export(Timeline(clips: clips), to: "out.mkv") {
            $0.encoding.audioCodec = .pcm
        }
        #expect(try workspace.frameNumbers("out.mkv") == Array(0..<75) + Array(47..<53) + [24, 25])
        #expect(report.warnings == [])
        let sound = try workspace.samples("out.mkv")
        try #require(sound.count > 144_000)
        for onset in [0.5, 1.5, 2.5] {
            let found = sound[Int((onset - 0.2) * 48_000)...].firstIndex { abs($0.x) > 0.25 }
            #expect(abs(Double(try #require(found)) / 48_000 - onset) < 0.012)
        }
    }

    @Test("A short recording is found at either end of a large one", arguments: [true, false])
    func besideLarge(isFirst: Bool) throws {
        let large = Self.h264 + " -muxrate 300M"
        let url = try join("in.ts", isFirst ? [Self.h264, large] : [large, Self.h264])
        #expect(try InputFile(url).byteCount > 32 << 20)
        #expect(try SourceInfo(probing: url).duration == 2)
    }

    @Test("Chained Ogg plays each of its songs", arguments: ["in.ogg", "in.opus"])
    func chained(name: String) async throws {
        let parts = try [0.2, 0.4].map { level in
            try workspace.ffmpeg(Workspace.sound("\(level)*sin(2000*PI*t)", seconds: 1), name)
            return try workspace.bytes(name)
        }
        try workspace.write(name, bytes: parts.joined())
        try await workspace.join(name, to: "out.wav")
        let sound = try workspace.samples("out.wav").map { abs($0.x) }
        try #require(abs(sound.count - 96_000) <= 1_600)
        #expect(abs((sound[9_600..<38_400].max() ?? 0) - 0.2) < 0.03)
        #expect(abs((sound[57_600..<86_400].max() ?? 0) - 0.4) < 0.03)
    }

    @Test(
        "Chained Ogg whose songs are timed differently is refused",
        arguments: [
            ("-c:a libvorbis", "-c:a libvorbis -ar 48000", "44100 and 48000 Hz"),
            ("-c:a flac", "-c:a flac -ar 22050", "44100 and 22050 Hz"),
            ("-c:a libvorbis", "-c:a libvorbis -b:a 32k", "block size"),
        ])
    func unlikeChain(first: String, second: String, cause: String) throws {
        let parts = try [first, second].map { options in
            try workspace.ffmpeg(
                Workspace.sound("0.2*sin(2000*PI*t)", seconds: 2, rate: 44_100), options, "in.ogg")
            return try workspace.bytes("in.ogg")
        }
        let url = try workspace.write("in.ogg", bytes: parts.joined())
        let error = try failure { try SourceInfo(probing: url) }
        #expect(error.code == .unsupportedMedia && error.message.contains(cause), "\(error)")
    }

    @Test("A WAV whose samples look like a transport stream is a WAV")
    func toneLikeTransportStream() throws {
        let packet: [UInt8] = [0x47, 0x01, 0x00, 0x10] + Array(repeating: 0, count: 184)
        try workspace.write("in.raw", bytes: repeatElement(packet, count: 1_000).joined())
        try workspace.ffmpeg("-f s16le -ar 47000 -i in.raw in.wav")
        let info = try SourceInfo(probing: workspace["in.wav"])
        #expect(info.container == "wav" && info.duration == 2)
    }

    @Test("A recording whose sound outlasts its picture keeps it before the next starts")
    func longSound() async throws {
        try workspace.ffmpeg(
            Workspace.numbered(rate: 10, seconds: 0.5), Workspace.sound("0.1", seconds: 1.5),
            Self.h264, "part.ts")
        try workspace.write("in.ts", bytes: workspace.bytes("part.ts") + workspace.bytes("part.ts"))
        try await workspace.join("in.ts")
        let part = Array(0..<5) + Array(repeating: 4, count: 10)
        #expect(try workspace.frameNumbers("out.y4m") == part + part)
    }

    @Test("A programme stream keeps a last frame that has no time of its own", arguments: 26...29)
    func lastFrame(count: Int) async throws {
        try workspace.makeClip(
            "in.vob", rate: 25, seconds: Double(count) / 25, options: "-c:v mpeg2video -q:v 2 -bf 2"
        )
        try await workspace.join("in.vob")
        #expect(try workspace.frameNumbers("out.y4m") == Array(0..<count))
    }

    @Test("A stream that changes its parameter sets is right under trims, loops and copying")
    func changingHeader() async throws {
        for (index, options) in ["-coder 1 -crf 10", "-coder 0 -crf 20 -refs 1"].enumerated() {
            try workspace.makeClip(
                "\(index).flv", rate: 25, seconds: 1, first: index * 25,
                options: "-c:v libx264 -bf 0 -g 10 -output_ts_offset \(index) \(options) "
                    + "-vf \(Workspace.asBT709)")
        }
        // FLV's tags follow a header of 13 bytes. QuickTime then describes each half by itself.
        try workspace.write(
            "in.flv", bytes: workspace.bytes("0.flv") + workspace.bytes("1.flv").dropFirst(13))
        var looped = Clip(source: workspace["in.flv"], in: 0.8, out: 1.2)
        (looped.loop, looped.duration) = (true, 0.8)
        let clips = [
            Clip(source: workspace["in.flv"], in: 1.6), looped, Clip(source: workspace["in.flv"]),
        ]
        let expected = Array(40..<50) + Array(20..<30) + Array(20..<30) + Array(0..<50)
        try await workspace.export(Timeline(clips: clips), to: "out.y4m")
        #expect(try workspace.frameNumbers("out.y4m") == expected)
        let report = try await workspace.export(Timeline(clips: clips), to: "out.mp4") {
            $0.isSmart = true
        }
        #expect(report.framesCopied >= 50)
        #expect(try workspace.frameNumbers("out.mp4") == expected)
    }

    @Test("Recordings that reorder their frames differently join without a warning")
    func changingDelay() throws {
        for (index, profile) in ["high", "baseline"].enumerated() {
            try workspace.makeClip(
                "\(index).ts", rate: 25, seconds: 1, first: index * 25,
                options: "-profile:v \(profile) -c:v libx264")
        }
        try workspace.write("in.ts", bytes: workspace.bytes("0.ts") + workspace.bytes("1.ts"))
        #expect(try workspace.halation("render in.ts --strict -o out.y4m").status == 0)
        #expect(try workspace.frameNumbers("out.y4m") == Array(0..<50))
    }

    @Test("H.264 that does not say how far it reorders loses no frame")
    func unstatedReordering() async throws {
        try workspace.makeClip(
            "a.h264", rate: 25, seconds: 2, options: "-c:v libx264 -g 25 -bf 3 -b_strategy 0")
        let trace = try workspace.run(
            "ffmpeg -i a.h264 -c copy -bsf:v trace_headers -frames:v 1 -f null -".words)
        let flag = try #require(
            trace.errors.firstMatch(of: #/\] (\d+) +bitstream_restriction_flag/#))
        try workspace.makeClip(
            "a.mkv", rate: 25, seconds: 2,
            options: "-c:v libx264 -g 25 -bf 3 -b_strategy 0 -write_crc32 0")
        // The set's length follows 0xFF and 0xE1 in the header. It now ends with that flag cleared.
        var bytes = try workspace.bytes("a.mkv")
        let start = try #require(bytes.firstRange(of: [0xFF, 0xE1, 0])).upperBound + 1
        let old = bytes[start...].prefix(Int(bytes[start - 1]))
        let bit = try #require(Int(flag.1)) + 8 * old.ranges(of: [0, 0, 3]).count
        for place in bit..<old.count * 8 {
            bytes[start + place / 8] &= ~(0x80 >> (place % 8))
        }
        bytes[start + (bit + 1) / 8] |= 0x80 >> ((bit + 1) % 8)
        let url = try workspace.write("in.mkv", bytes: bytes)
        let clips = [Clip(source: url), Clip(source: url, in: 1.04, out: 1.4)]
        try await workspace.export(Timeline(clips: clips), to: "out.y4m")
        #expect(try workspace.frameNumbers("out.y4m") == Array(0..<50) + Array(26..<35))
    }
}
