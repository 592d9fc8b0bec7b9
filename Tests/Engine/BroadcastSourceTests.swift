import HalationTestbed

struct BroadcastSourceTests {
    let workspace: Workspace

    init() throws {
        workspace = try Workspace()
    }

    @Test(
        "Interlaced video comes out as FFmpeg's bwdif makes it from the whole file, however it is cut",
        arguments: [
            ("tff", "-c:v libx264 -g 10 -bf 2 -sc_threshold 0", "mp4"),
            ("bff", "-c:v mpeg2video -g 10 -bf 2 -q:v 2 -top 0", "ts"),
        ])
    func interlaced(order: String, codec: String, container: String) async throws {
        let name = "in.\(container)"
        try workspace.ffmpeg(
            "-f lavfi -i testsrc2=s=96x64:r=50:d=1.6,interlace=\(order)", codec,
            "-flags +ildct+ilme -colorspace bt709", name)
        let whole = try workspace.pixels(name, as: "yuv420p", filter: "bwdif=mode=send_frame")
        #expect(try whole != workspace.pixels(name, as: "yuv420p"))
        // The cuts start on a key frame, at the first frame and before the last, and one is fast.
        let cuts = [(20..<24, 1), (0..<3, 1), (37..<40, 1), (9..<21, 3)]
        let clips = cuts.map { frames, speed in
            var clip = Clip(
                source: workspace[name], in: Rational(frames.lowerBound, 25),
                out: Rational(frames.upperBound, 25))
            clip.speed = Rational(speed)
            return clip
        }
        try await workspace.export(Timeline(clips: clips), to: "out.y4m")
        let numbers = cuts.flatMap { stride(from: $0.lowerBound, to: $0.upperBound, by: $1) }
        let (found, length) = (try workspace.pixels("out.y4m", as: "yuv420p"), 96 * 64 * 3 / 2)
        try #require(found.count == numbers.count * length)
        let wrong = numbers.enumerated().filter {
            found[($0.offset * length)...].prefix(length)
                != whole[($0.element * length)...].prefix(length)
        }
        #expect(wrong.map(\.element) == [])
    }

    @Test("Interlaced video that must be repacked for the filter keeps its colours")
    func interlacedAndPacked() async throws {
        try workspace.ffmpeg(
            "-f lavfi -i color=s=64x64:d=0.12,format=yuv422p,lutyuv=90:100:180,setfield=tff",
            "-pix_fmt uyvy422 -field_order tt -c:v rawvideo",
            "-vf \(Workspace.asBT709) in.mov")
        try await workspace.export(
            Timeline(clips: [Clip(source: workspace["in.mov"])]), to: "out.y4m")
        #expect(try Set(workspace.pixels("out.y4m", as: "yuv420p")) == [90, 100, 180])
    }

    /// Three recordings of two seconds in one file. Each has a tone in its second half.
    private func join(startingAt starts: [Int], options: String = "") throws -> URL {
        let parts = try starts.enumerated().map { index, start in
            try workspace.makeClip(
                "part.ts", seconds: 2, first: index * 60, sound: "0.5*sin(2000*PI*t)*gte(t,1)",
                options: Workspace.longGOP + " -c:a mp2 -output_ts_offset \(start) \(options)")
            return try workspace.bytes("part.ts")
        }
        return try workspace.write("joined.ts", bytes: parts.joined())
    }

    @Test(
        "A transport stream whose clock jumps plays straight through, with its sound in step",
        arguments: [[10, 10, 10], [600, 5, 4_000], [5, 300, 301]])
    func clockJumps(starts: [Int]) async throws {
        let url = try join(startingAt: starts)
        let clips = [
            Clip(source: url), Clip(source: url, in: 4.9, out: 5.1),
            Clip(source: url, in: 1.9, out: 2.1),
        ]
        try await workspace.export(Timeline(clips: clips), to: "out.mkv") {
            $0.encoding.audioCodec = .pcm
        }
        #expect(
            try workspace.frameNumbers("out.mkv") == Array(0..<180) + Array(147..<153)
                + Array(57..<63))
        let sound = try workspace.samples("out.mkv")
        let errors = try [1, 3, 5, 6.1].map { onset in
            let found = sound[Int((onset - 0.08) * 48_000)...].firstIndex { abs($0.x) > 0.25 }
            return abs(Double(try #require(found)) / 48_000 - onset)
        }
        #expect(errors.allSatisfy { $0 < 0.005 })
    }

    @Test("A long pause in the picture, while the sound plays on, is no jump")
    func pause() throws {
        let url = try workspace.makeClip(
            "in.ts", rate: 5, seconds: 15, sound: "0",
            options:
                "-vf select='not(between(t,1,13))' -fps_mode passthrough -c:v libx264 -bf 0 -c:a mp2"
        )
        #expect(try SourceInfo(probing: url).duration == 15)
    }

    @Test("Jumps are found in a file that is too long to read through on the off chance")
    func longFile() throws {
        let info = try SourceInfo(probing: join(startingAt: [10, 10, 10], options: "-muxrate 50M"))
        #expect(try workspace.bytes("joined.ts").count > 32 << 20)
        #expect(info.duration == 6)
    }

    @Test(
        "Dolby Vision is refused by name unless its base layer is ordinary video",
        arguments: [(5, 0, false), (8, 4, true), (8, 1, true)] as [(UInt8, UInt8, Bool)])
    func dolbyVision(profile: UInt8, compatibility: UInt8, plays: Bool) throws {
        try workspace.makeClip(
            "plain.mp4", seconds: 0.1, options: "-c:v libx265 -x265-params log-level=none")
        // The box of the pixels' aspect becomes a Dolby Vision record: version 1.0, the profile,
        // level 1 with metadata and a base layer, and what that layer is compatible with.
        var bytes = try workspace.bytes("plain.mp4")
        let box = try #require(bytes.firstRange(of: Array("pasp".utf8))).lowerBound
        let record = Array("dvcC".utf8) + [1, 0, profile << 1, 0b1101, compatibility << 4, 0, 0, 0]
        bytes.replaceSubrange(box..<box + record.count, with: record)
        let url = try workspace.write("vision.mp4", bytes: bytes)
        #expect(try workspace.facts("vision.mp4")["dv_profile"] == "\(profile)")
        if plays {
            #expect(try SourceInfo(probing: url).duration == 0.1)
        } else {
            #expect(
                try failure { try SourceInfo(probing: url) }.message.contains(
                    "Dolby Vision profile 5"))
        }
    }
}
