import HalationTestbed

struct SourceLengthTests {
    let workspace: Workspace

    init() throws {
        workspace = try Workspace()
    }

    @Test(
        "The picture sets the length, unless the sound outlasts it by half a second",
        arguments: [0.05, 0.17, 0.55],
        ["in.mp4", "in.mkv", "in.ts"])
    func endsApart(soundSeconds: Double, name: String) async throws {
        try workspace.ffmpeg(
            Workspace.numbered(rate: 24, seconds: 0.125),
            Workspace.sound("0.1", seconds: soundSeconds),
            Workspace.longGOP, name)
        try await workspace.join(name, name)
        #expect(try workspace.frameNumbers("out.y4m") == [0, 1, 2, 0, 1, 2])
    }

    @Test(
        "The last frame holds under sound that goes on",
        arguments: ["in.mp4", "in.mkv", "in.webm", "in.ts", "in.flv", "in.avi"])
    func soundGoesOn(name: String) async throws {
        try workspace.ffmpeg(
            Workspace.numbered(rate: 5, seconds: 0.6),
            Workspace.sound("0.1", seconds: 2, rate: 44_100),
            "-q:v 2", name == "in.avi" ? "-c:a pcm_s16le" : "", name)
        try await workspace.join(name)
        #expect(try workspace.frameNumbers("out.y4m") == [0, 1] + Array(repeating: 2, count: 8))
    }

    @Test(
        "A motion photo's video is its picture, and not its larger still",
        arguments: ["in.mp4", "in.mkv"])
    func motionPhoto(name: String) throws {
        try workspace.ffmpeg(
            Workspace.numbered(seconds: 1), "-f lavfi -i color=s=128x128:r=5:d=0.2",
            "-map 0 -map 1 -disposition:v default", name)
        #expect(try SourceInfo(probing: workspace[name]).video?.size == Size(64, 64))
    }

    @Test("A file's name tells what its contents cannot", arguments: ["aac", "flac"])
    func behindLargeTag(ending: String) throws {
        try workspace.ffmpeg(Workspace.sound("0.1", seconds: 1), "a.\(ending)")
        let tag = Array("ID3".utf8) + [3, 0, 0, 0, 80, 0, 0] + Array(repeating: 0, count: 80 << 14)
        let url = try workspace.write("in.\(ending)", bytes: tag + workspace.bytes("a.\(ending)"))
        #expect(try SourceInfo(probing: url).audioTracks.map(\.codec) == [ending])
    }

    @Test("Streams that start apart stay in step", arguments: [true, false], ["in.mkv", "in.mov"])
    func startsApart(isPictureLate: Bool, name: String) async throws {
        try workspace.ffmpeg(
            isPictureLate ? "-itsoffset 0.5" : "", Workspace.numbered(seconds: 1),
            isPictureLate ? "" : "-itsoffset 0.5", Workspace.sound("0.5*gte(t,0.25)", seconds: 1),
            Workspace.longGOP, "-fps_mode passthrough -c:a pcm_s16le \(name)")
        try await workspace.join(name, to: "out.mov")
        let held = Array(repeating: 0, count: isPictureLate ? 15 : 0)
        #expect(try workspace.frameNumbers("out.mov") == held + Array(0..<30))
        let onset = try #require(workspace.samples("out.mov").firstIndex { $0.x > 0.25 })
        #expect(abs(onset - (isPictureLate ? 12_000 : 36_000)) <= 48)
    }

    @Test(
        "A duration that is wrong or missing is not believed", arguments: [nil, 200, 3_600_000.0])
    func statedDuration(milliseconds: Double?) async throws {
        try workspace.makeClip(
            "in.mkv", seconds: 1,
            options: Workspace.longGOP + (milliseconds == nil ? " -live 1" : ""))
        if let milliseconds {
            var bytes = try workspace.bytes("in.mkv")
            // Matroska's Duration element, with a float of eight bytes.
            let start = try #require(bytes.firstRange(of: [0x44, 0x89, 0x88])).upperBound
            withUnsafeBytes(of: milliseconds.bitPattern.bigEndian) {
                bytes.replaceSubrange(start..<start + 8, with: $0)
            }
            try workspace.write("in.mkv", bytes: bytes)
        }
        try await workspace.join("in.mkv")
        #expect(try workspace.frameNumbers("out.y4m") == Array(0..<30))
    }

    @Test("Cover art is not a picture", arguments: ["in.mp3", "in.m4a", "in.flac"])
    func coverArt(name: String) async throws {
        try workspace.ffmpeg(
            Workspace.sound("0.1", seconds: 1), "-f lavfi -i color=s=16x16:d=0.04",
            "-map 0 -map 1 -c:v png -disposition:v attached_pic \(name)")
        #expect(try workspace.facts(name)["codec_name"] == "png")
        let info = try SourceInfo(probing: workspace[name])
        #expect(info.video == nil && info.audioTracks.count == 1)
        #expect(abs(try #require(info.duration).seconds - 1) < 0.03)
    }

    @Test("An export starts at 0 and steps evenly, B-frames and cuts notwithstanding")
    func evenOutput() async throws {
        let source = try workspace.makeClip("in.mp4", seconds: 2, sound: "0.1")
        let clips = [Clip(source: source, in: 0.5, out: 1), Clip(source: source, in: 1.5)]
        try await workspace.export(Timeline(clips: clips), to: "out.mp4")
        let query =
            "ffprobe -v error -select_streams v -show_entries frame=pts_time -of default=nw=1:nk=1 out.mp4"
        let times = try workspace.run(query.words).output.words.compactMap(Double.init)
        #expect(times.map { Int(($0 * 30_000).rounded()) } == (0..<30).map { $0 * 1_000 })
    }
}
