import HalationTestbed

/// The test driver loses nothing, so its streams must decode to the very pixels of a Y4M export.
struct HardwareEncodingTests {
    let workspace: Workspace
    /// Two segments with effects, at a size that is no multiple of 16.
    let film = "in.mp4 --trim 0-0.3 --trim 0.5-0.8 --effect sepia --effect vignette --size 90x70"

    init() throws {
        workspace = try Workspace()
        try workspace.makeClip("in.mp4", seconds: 1, sound: "0.5*sin(2000*PI*t)")
    }

    private func expectExact(_ name: String, film: String, as format: String = "yuv420p") throws {
        try #require(workspace.halation("render \(film) -o plain.y4m").status == 0)
        let isSame =
            try workspace.pixels(name, as: format) == workspace.pixels("plain.y4m", as: format)
        #expect(isSame)
    }

    /// The tags are read from the bare stream, where a container's cannot stand in for them.
    private func streamTags(_ name: String, codec: String) throws -> [String?] {
        try workspace.ffmpeg("-i \(name) -an -c copy -f \(codec) bare")
        let facts = try workspace.facts("bare")
        return ["color_space", "color_primaries", "color_transfer", "color_range"].map { facts[$0] }
    }

    @Test(
        "An export with effects and sound has exactly the rendered pixels, and its tags",
        arguments: [
            ("", "h264", "mp4"), ("", "h264", "ts"), ("lowpower", "h264", "mkv"),
            ("nopacked", "h264", "mkv"), ("nopacked noderive", "h264", "mp4"),
            ("cqponly nob", "h264", "mov"), ("", "hevc", "mp4"), ("", "hevc", "mkv"),
            ("nocrop", "hevc", "mp4"),
        ])
    func exactPixels(quirks: String, codec: String, container: String) throws {
        let name = "out.\(container)"
        let outcome = try workspace.render("\(film) --codec \(codec) -o \(name)", quirks: quirks)
        try #require(outcome.status == 0, "\(outcome.errors)")
        #expect(try workspace.reported("encoder.kind") == .string("vaapi"))
        #expect(try workspace.reported("encoder.name") == .string("\(codec)_vaapi"))
        #expect(try workspace.reported("encoder.driver") == .string("Halation PCM test driver"))
        #expect(try workspace.reported("warnings") == .array([]))
        try expectExact(name, film: film)
        #expect(try streamTags(name, codec: codec) == ["bt709", "bt709", "bt709", "tv"])
        // AAC comes in blocks of 1024 samples, and only some containers hide its first and last.
        let sound = try workspace.samples(name)
        #expect((28_800...28_800 + 2_048).contains(sound.count))
        #expect(abs(try #require(sound[4_800..<9_600].map(\.x).max()) - 0.5) < 0.05)
    }

    @Test(
        "HDR is 10-bit HEVC with the tags of BT.2100, also where a mapped surface lacks chroma",
        arguments: ["", "oldmesa"])
    func tenBits(quirks: String) throws {
        let film = "\(film) --color hlg"
        try workspace.render("\(film) --codec hevc --encoder vaapi -o out.mkv", quirks: quirks)
        #expect(try workspace.requests().last?.hasPrefix("profile=HEVCMain10") == true)
        try expectExact("out.mkv", film: film, as: "yuv420p10le")
        #expect(
            try streamTags("out.mkv", codec: "hevc") == [
                "bt2020nc", "bt2020", "arib-std-b67", "tv",
            ])
    }

    @Test("A frame that needs no work is repacked for the device, and not rendered")
    func untouchedFrames() throws {
        try workspace.render("in.mp4 --encoder h264_vaapi -o out.mp4", quirks: "")
        #expect(try workspace.reported("maxPassesPerFrame") == .number("0"))
        #expect(
            try workspace.pixels("out.mp4", as: "yuv420p")
                == workspace.pixels("in.mp4", as: "yuv420p"))
    }

    @Test(
        "Quality and bit rate take a mode that the driver has and that works",
        arguments: [
            ("", "", "mode=CQP qp=20"), ("", "--crf 27", "mode=CQP qp=27"),
            ("icq", "--crf 27", "mode=ICQ quality=27"), ("badicq", "--crf 27", "mode=CQP qp=27"),
            ("lowpower cqponly", "--crf 15", "entrypoint=EncSliceLP mode=CQP qp=15"),
            ("", "--bitrate 2M", "mode=VBR bitrate=2000000"),
            ("", "--bitrate 2M --encoder-option rc_mode=CBR", "mode=CBR bitrate=2000000"),
            ("icq", "--encoder-option qp=31", "mode=CQP qp=31"),
        ])
    func rateControl(quirks: String, options: String, request: String) throws {
        try workspace.render("in.mp4 --encoder vaapi \(options) -o out.mp4", quirks: quirks)
        #expect(try workspace.requests().last?.contains(request) == true)
        #expect(try workspace.frameNumbers("out.mp4") == Array(0..<30))
    }

    /// VA-API's ICQ_quality_factor runs from 1 to 51, and a q_idx of VP9 or AV1 to 255.
    @Test(
        "A quality is on the scale of its mode",
        arguments: [
            (VideoCodec.av1, "ICQ", 24.0, 24), (.av1, "CQP", 24, 96), (.vp9, "ICQ", 63, 51),
            (.vp9, "CQP", 63, 252), (.av1, "QVBR", 30, 30), (.hevc, "CQP", 22, 22),
        ])
    func qualityScale(codec: VideoCodec, mode: String, crf: Double, quality: Int) {
        #expect(HardwareTuning.quality(crf: crf, of: codec, rateControl: mode) == quality)
    }

    /// The first few fail the trial, and the last two fail in mid-export and at its end.
    static let faults = [
        ("max=48", "", "does not support encoding at size"), ("noencode", "", "No usable encoding"),
        ("cqponly", "--bitrate 2M", "RC mode"), ("failat=0", "", "cannot encode"),
        ("failat=2", "", "cannot encode"), ("failat=12", "", "cannot encode"),
        ("failat=29", "", "cannot encode"),
    ]

    @Test(
        "With auto, a device's fault gives a whole film in software, and one line",
        arguments: faults)
    func fallback(quirks: String, options: String, cause: String) throws {
        let outcome = try workspace.render(
            "in.mp4 \(options) --progress none -o out.mkv", quirks: quirks)
        #expect(outcome.status == 0)
        #expect(outcome.errors.count { $0 == "\n" } == 1)
        #expect(outcome.errors.contains(cause))
        #expect(try workspace.reported("encoder.kind") == .string("software"))
        #expect(try workspace.reported("encoder.name") == .string("libx264"))
        #expect(try workspace.reported("framesRendered") == .number("30"))
        #expect(try workspace.reported("warnings.0.code") == .string("fallback"))
        #expect(try workspace.frameNumbers("out.mkv") == Array(0..<30))
        #expect(try (48_000...48_000 + 2_048).contains(workspace.samples("out.mkv").count))
        #expect(workspace.names.allSatisfy { !$0.hasPrefix(".") })
    }

    @Test("With vaapi, the same faults are errors that name the cause", arguments: faults)
    func refusal(quirks: String, options: String, cause: String) throws {
        let outcome = try workspace.render(
            "in.mp4 \(options) --encoder vaapi -o out.mkv", quirks: quirks)
        #expect(outcome.status == 1)
        #expect(outcome.errors.contains("gpu.fakeva") && outcome.errors.contains(cause))
        #expect(try workspace.reported("status") == .string("failed"))
        #expect(workspace.names.allSatisfy { !$0.hasPrefix(".") && $0 != "out.mkv" })
    }

    @Test("A pipe takes a driver's own headers, but cannot start over")
    func pipes() throws {
        let line = "in.mp4 --format mp4 -o -"
        try workspace.write("piped.mp4", bytes: workspace.render(line, quirks: "nopacked").bytes)
        #expect(try workspace.frameNumbers("piped.mp4") == Array(0..<30))
        let outcome = try workspace.render(line, quirks: "failat=12")
        #expect(outcome.status == 1)
        #expect(outcome.errors.contains("--encoder software"))
    }

    @Test(
        "What only software honours leaves the device alone",
        arguments: [
            "--encoder software", "--preset fast", "--crf 0", "--pixel-format yuv444p",
            "--encoder-option tune=film", "--codec ffv1",
        ])
    func softwareOptions(options: String) throws {
        try workspace.render("in.mp4 \(options) -o out.mkv", quirks: "")
        #expect(try workspace.reported("encoder.kind") == .string("software"))
        #expect(try workspace.reported("warnings") == .array([]))
        #expect(try workspace.requests().isEmpty)
    }

    @Test("A node that is missing is named, and is an error only for vaapi")
    func missingNode() throws {
        let line = "render in.mp4 --vaapi-device gone -y -o out.mp4"
        for (encoder, status) in [("auto", Int32(0)), ("vaapi", 1)] {
            let outcome = try workspace.halation("\(line) --encoder \(encoder)")
            #expect(outcome.status == status)
            #expect(outcome.errors.contains("gone: cannot open it: no such file"))
        }
    }

    @Test("A cancel before the first frame leaves no file, and does not drain the idle encoder")
    func earlyCancel() throws {
        // The output is opened after the encoder, and a pipe keeps that waiting for its reader.
        try #require(mkfifo(workspace["out.mkv"].path, 0o600) == 0)
        try workspace.write(
            "film.json", #"{"clips": [{"source": "in.mp4", "loop": true, "duration": 600}]}"#)
        // With the trial behind it, the driver's first surface is that of the export's own encoder.
        try workspace.render("in.mp4 --encoder vaapi -o first.mkv", quirks: "")
        _ = try workspace.takeTally()
        let process = try workspace.start(
            "render film.json --encoder vaapi --vaapi-device gpu.fakeva --report report.json -o out.mkv"
                .words,
            environment: workspace.makeDevice(""))
        #expect(eventually { workspace["tally"].exists })
        process.send(SIGINT)
        usleep(500_000)
        let reader = open(workspace["out.mkv"].path, O_RDONLY | O_NONBLOCK | O_CLOEXEC)
        defer { close(reader) }
        #expect(try process.wait().status == 130)
        #expect(try workspace.reported("status") == .string("cancelled"))
        #expect(try workspace.reported("framesRendered") == .number("0"))
        // The driver ends a line after the mode for an encoder that had no picture.
        #expect(try workspace.requests().last?.hasSuffix("mode=CQP") == true)
    }
}
