import HalationTestbed

struct OutputFormatTests {
    let workspace: Workspace

    init() throws {
        workspace = try Workspace()
    }

    /// Frames 3 to 11 of a clip whose frames show their numbers.
    private func numbered(sound: String? = nil) throws -> Timeline {
        let url = try workspace.makeClip("in.mp4", seconds: 0.5, sound: sound)
        return Timeline(clips: [Clip(source: url, in: 0.1, out: 0.4)])
    }

    private func timeline(_ json: String) throws -> Timeline {
        try Timeline(json: json, folder: workspace.folder)
    }

    private func export(_ timeline: Timeline, to name: String, as codec: VideoCodec?) async throws {
        try await workspace.export(timeline, to: name) {
            ($0.encoding.codec, $0.encoding.encoder) = (codec, .software)
        }
    }

    private func tags(_ name: String) throws -> [String?] {
        var facts = try workspace.facts(name)
        if facts["codec_name"] == "prores" {
            // It has no tag for its range, which FFmpeg 7 gives only for its frames.
            let query = "ffprobe -v error -show_entries frame=color_range -of default=nw=1:nk=1"
            facts["color_range"] = try workspace.run(query.words + [name]).output.words.first
        }
        return ["color_space", "color_primaries", "color_transfer", "color_range"].map { facts[$0] }
    }

    static let codecs: [(VideoCodec, String)] = [
        (.h264, "out.mp4"), (.h264, "out.ts"), (.hevc, "out.mov"), (.vp9, "out.webm"),
        (.av1, "out.mp4"), (.prores, "out.mov"), (.ffv1, "out.mkv"),
    ]

    @Test("Each codec has the right frames, tagged as BT.709", arguments: codecs)
    func frames(codec: VideoCodec, name: String) async throws {
        try await export(numbered(), to: name, as: codec)
        #expect(try workspace.facts(name)["codec_name"] == codec.name)
        #expect(try workspace.frameNumbers(name) == Array(3..<12))
        #expect(try tags(name) == ["bt709", "bt709", "bt709", "tv"])
    }

    @Test("HDR has ten bits, and the tags of BT.2100", arguments: codecs.dropFirst(2))
    func highRange(codec: VideoCodec, name: String) async throws {
        var timeline = try numbered()
        timeline.output.color = .pq
        try await export(timeline, to: name, as: codec)
        #expect(try workspace.facts(name)["pix_fmt"]?.hasSuffix("p10le") == true)
        #expect(try tags(name) == ["bt2020nc", "bt2020", "smpte2084", "tv"])
    }

    @Test("Y4M has the source's very samples, and says that they are in limited range")
    func y4m() async throws {
        try await export(numbered(), to: "out.y4m", as: nil)
        let source = try workspace.pixels(
            "in.mp4", as: "yuv420p", filter: "trim=start_frame=3:end_frame=12")
        #expect(try workspace.pixels("out.y4m", as: "yuv420p") == source)
        #expect(try workspace.facts("out.y4m")["color_range"] == "tv")
    }

    @Test("A PNG sequence has a file for each frame, counted from 1")
    func pngSequence() async throws {
        let timeline = try numbered()
        try await export(timeline, to: "f-%03d.png", as: nil)
        #expect(workspace.names == (1...9).map { "f-00\($0).png" } + ["in.mp4"])
        #expect(try workspace.frameNumbers("f-%03d.png") == Array(3..<12))
        #expect(try workspace.facts("f-001.png")["color_range"] == "pc")
        #expect(try workspace.bytes("f-001.png").contains("sRGB".utf8))
        let error = try await failure { try await export(timeline, to: "f-%03d.png", as: nil) }
        #expect(error.code == .outputExists)
    }

    @Test(
        "The index of an MPEG-4 file comes before its media",
        arguments: ["out.mp4", "out.mov", "out.m4a"])
    func indexFirst(name: String) async throws {
        try await export(numbered(sound: "0"), to: name, as: nil)
        // Each box of ISO/IEC 14496-12 starts with its length and its type.
        var (rest, boxes) = (try workspace.bytes(name)[...], [String]())
        while !rest.isEmpty {
            boxes.append(String(decoding: rest.dropFirst(4).prefix(4), as: UTF8.self))
            rest = rest.dropFirst(max(rest.prefix(4).reduce(0) { $0 << 8 | Int($1) }, 8))
        }
        #expect(boxes.filter(["moov", "mdat"].contains) == ["moov", "mdat"])
    }

    @Test(
        "A transparent background stays clear, around a clip that keeps its colour and opacity",
        arguments: [
            (VideoCodec?.some(.prores), "out.mov"), (.vp9, "out.webm"), (.ffv1, "out.mkv"),
            (nil, "out.png"),
        ])
    func transparency(codec: VideoCodec?, name: String) async throws {
        let film = try timeline(
            """
            {"output": {"size": "64x64", "background": "transparent"},
             "clips": [{"color": "#c86432", "duration": 0.03, "scale": 0.5, "opacity": 0.6}]}
            """)
        try await export(film, to: name, as: codec)
        // FFmpeg's own VP9 decoder drops alpha.
        let decoder = codec == .vp9 ? "-c:v libvpx-vp9" : ""
        let pixels = try workspace.ffmpeg("\(decoder) -i \(name) -pix_fmt rgba -f rawvideo -").bytes
        try #require(pixels.count == 64 * 64 * 4)
        #expect(pixels[(4 * 64 + 4) * 4 + 3] == 0)
        let middle = pixels[((32 * 64 + 32) * 4)...].prefix(4)
        #expect(
            zip(middle, [200, 100, 50, 153]).allSatisfy { abs(Int($0) - $1) <= 3 }, "\(middle)")
        if codec == .prores { #expect(try workspace.facts(name)["profile"] == "4444") }
    }

    @Test(
        "A file of sound alone has the film's sound, and no picture",
        arguments: [("wav", "pcm_s16le"), ("flac", "flac"), ("m4a", "aac"), ("opus", "opus")])
    func soundAlone(container: String, codec: String) async throws {
        let name = "out.\(container)"
        try await export(numbered(sound: "0.5*sin(2*PI*333*t)"), to: name, as: nil)
        #expect(try workspace.facts(name)["codec_type"] == nil)
        #expect(try workspace.facts(name, stream: "a:0")["codec_name"] == codec)
        let sound = try workspace.samples(name)
        // FFmpeg plays AAC's last block of 1024 samples to its end.
        try #require((14_400...(codec == "aac" ? 15_423 : 14_400)).contains(sound.count))
        let errors = (2_400..<12_000).map {
            abs(Double(sound[$0].x) - 0.5 * sin(2 * .pi * 333 * (0.1 + Double($0) / 48_000)))
        }
        #expect(try #require(errors.max()) < 0.05)
    }

    @Test("A WAV keeps the room that it needs to pass 4 GiB as RF64")
    func longWave() async throws {
        _ = try await workspace.mix(Timeline(clips: [.silence(0.1)]))
        // FFmpeg 9 keeps it after the format's chunk, and earlier ones before.
        let header = try workspace.bytes("mix.wav").prefix(112)
        #expect(header.firstRange(of: "JUNK\u{1C}\0\0\0".utf8) != nil)
    }
}
