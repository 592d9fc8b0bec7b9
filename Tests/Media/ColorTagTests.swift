import HalationTestbed

/// Tags beyond the usual ones, alpha, floats, and what outputs say of their colour.
struct ColorTagTests {
    let workspace: Workspace

    init() throws {
        workspace = try Workspace()
    }

    /// The first pixel of a timeline's first frame.
    private func pixel(_ timeline: Timeline) async throws -> [Int] {
        let engine = try TestDevice.quickest.engine()
        return try await engine.frame(of: engine.build(timeline), at: 0).rgba().prefix(3).map(
            Int.init)
    }

    @Test(
        "What zimg has converted to a tag of H.273 comes back",
        arguments: [
            "m=ycgco", "m=7", "m=fcc", "m=chroma-derived-nc:p=smpte432", "m=709:t=linear",
            "m=709:t=log100", "m=709:t=log316", "m=709:p=bt470m", "m=709:p=film",
            "m=709:p=smpte431",
            "m=709:p=smpte428", "m=ictcp:t=smpte2084:p=2020:npl=203",
        ])
    func converted(tags: String) async throws {
        try workspace.ffmpeg(
            "-f lavfi -i color=0xa05038:s=16x16,format=gbrp -frames:v 1 -vf",
            "zscale=tin=709:pin=709:min=gbr:rin=full:r=limited:p=709:t=709:\(tags),format=yuv444p16le",
            "-c:v ffv1 in.mkv")
        let found = try await pixel(Timeline(clips: [Clip(source: workspace["in.mkv"])]))
        #expect(distance(found, [0xA0, 0x50, 0x38]) <= 2, "\(found)")
    }

    @Test("Constant luminance, SMPTE 2085 and the cinema curve follow their formulas")
    func formulas() async throws {
        func scene(_ value: Double) -> Double { pow((value + 0.0993) / 1.0993, 1 / 0.45) }
        let (red, green, blue) = (0.7, 0.4, 0.3)
        let luma =
            1.0993 * pow(0.2627 * scene(red) + 0.678 * scene(green) + 0.0593 * scene(blue), 0.45)
            - 0.0993
        let grey = pow(pow(0.5, 2.6) * 52.37 / 48, 1 / 2.4)
        let cases = [
            (
                "colorspace=bt2020c", [luma, (blue - luma) / 1.9404, (red - luma) / 0.9936],
                [red, green, blue]
            ),
            (
                "colorspace=smpte2085",
                [green, (0.986_566 * blue - green) / 2, (red - 0.991_902 * green) / 2],
                [red, green, blue]
            ),
            ("colorspace=bt709:color_trc=smpte428", [0.5, 0, 0], [grey, grey, grey]),
        ]
        for (tags, signal, expected) in cases {
            let codes = [64 + 876 * signal[0], 512 + 896 * signal[1], 512 + 896 * signal[2]].map {
                "\(Int($0.rounded()))"
            }
            try workspace.ffmpeg(
                "-f lavfi -i nullsrc=s=16x16,format=yuv444p10le,geq=\(codes.joined(separator: ":"))",
                "-frames:v 1 -vf setparams=color_primaries=bt709:\(tags) -c:v ffv1 in.mkv")
            let found = try await pixel(Timeline(clips: [Clip(source: workspace["in.mkv"])]))
            let wanted: [Int] = expected.map { Int(($0 * 255).rounded()) }
            #expect(distance(found, wanted) <= 1, "\(tags): \(found)")
        }
    }

    @Test("A tag that cannot be converted is refused by name, unless the timeline corrects it")
    func refused() async throws {
        try workspace.ffmpeg(
            "-f lavfi -i color=white:s=16x16 -frames:v 1",
            "-vf format=yuv420p,setparams=colorspace=chroma-derived-c -c:v ffv1 in.mkv")
        var film = Timeline(clips: [Clip(source: workspace["in.mkv"])])
        let error = try await failure { [film] in try await pixel(film) }
        #expect(
            error.code == .unsupportedMedia && error.message.contains("matrix chroma-derived-c"))
        film.clips[0].sourceColor.matrix = .bt709
        #expect(try await pixel(film) == [255, 255, 255])
    }

    private func exr(_ color: Float, alpha: Float, format: String = "float") throws -> Clip {
        let planes = [color, color, color, alpha].flatMap { repeatElement($0, count: 256) }
        try workspace.write("in.raw", bytes: planes.withUnsafeBytes(Array.init))
        try workspace.ffmpeg(
            "-f rawvideo -pix_fmt gbrapf32le -s 16x16 -i in.raw -format \(format) in.exr")
        return Clip(source: workspace["in.exr"], out: 0.04)
    }

    @Test(
        "An EXR is linear light, with highlights that an HDR film keeps",
        arguments: ["float", "half"])
    func linear(format: String) async throws {
        for light in [0.001, 0.18, 1] {
            let code = Int((255 * pow(light, 1 / 2.4)).rounded())
            let found = try await pixel(
                Timeline(clips: [exr(Float(light), alpha: 1, format: format)]))
            #expect(distance(found, [code, code, code]) <= 1)
        }
        var film = Timeline(clips: [try exr(1_000 / 203, alpha: 1, format: format)])
        film.output.color = .pq
        try await workspace.export(film, to: "out.y4m")
        // ITU-R BT.2408 has 1,000 nits at 75.2% of PQ.
        let luma = try workspace.pixels("out.y4m", as: "yuv420p10le").prefix(2).map(Int.init)
        #expect(abs(luma[0] + 256 * luma[1] - 723) <= 1)
    }

    @Test("Premultiplied colours are not multiplied again, at any size", arguments: [16, 40, 2])
    func premultiplied(side: Int) async throws {
        try workspace.ffmpeg(
            "-f lavfi -i color=0x808080@0.5:s=16x16,format=rgba -frames:v 1 glow.png")
        var glow = Clip(source: workspace["glow.png"])
        glow.sourceColor.alpha = .premultiplied
        let output = Output(size: Resolution(width: side, height: side))
        for (layer, ground, expected) in [
            (glow, Color.white, 255), (glow, .black, 128), (try exr(0.18, alpha: 0), .black, 125),
        ] {
            let found = try await pixel(
                Timeline(output: output, clips: [Clip(color: ground)], layers: [layer]))
            #expect(distance(found, [expected, expected, expected]) <= 1, "\(found)")
        }
    }

    @Test(
        "A Y4M reads back with its own colours, and FFmpeg still reads it",
        arguments: Transfer.allCases)
    func y4m(transfer: Transfer) async throws {
        var film = Timeline(
            output: Output(size: Resolution(width: 64, height: 36), fps: Rational(30_000, 1_001)),
            clips: [Clip(color: Color(red: 0.25, green: 0.6, blue: 0.4), duration: 0.1)])
        film.output.color = transfer
        try await workspace.export(film, to: "out.y4m")
        let found = try await pixel(Timeline(clips: [Clip(source: workspace["out.y4m"])]))
        #expect(distance(found, [64, 153, 102]) <= 2, "\(found)")
        #expect(try workspace.frameNumbers("out.y4m").count == 3)
    }

    @Test(
        "PQ carries its brightest source's display and light, and is HEVC unless told otherwise",
        arguments: [
            ("out.mp4", nil), ("out.ts", nil), ("out.mp4", .h264), ("out.mkv", .av1),
            ("out.webm", nil), ("out.mov", VideoCodec.prores),
        ])
    func hdr10(name: String, codec: VideoCodec?) async throws {
        try workspace.ffmpeg(
            "-f lavfi -i testsrc2=s=128x128:d=0.1,format=yuv420p10le",
            "-vf setparams=colorspace=bt2020nc:color_primaries=bt2020:color_trc=smpte2084",
            "-c:v libx265 -x265-params log-level=none:max-cll=3000,350:"
                + "master-display=G(8500,39850)B(6550,2300)R(35400,14600)WP(15635,16450)L(40000000,50) in.mp4"
        )
        var film = Timeline(clips: [Clip(source: workspace["in.mp4"], effects: [Effect("sepia")])])
        film.output.color = .pq
        try await workspace.export(film, to: name) { $0.encoding.codec = codec }
        #expect(
            try workspace.facts(name)["codec_name"] == codec?.name
                ?? (name == "out.webm" ? "vp9" : "hevc"))
        let lines = try workspace.run("ffprobe -v error -show_streams -show_frames \(name)".words)
            .output.words
        func value(_ key: String) -> Double? {
            lines.first { $0.hasPrefix(key + "=") }.flatMap {
                Rational(String($0.dropFirst(key.count + 1)))
            }?.doubleValue
        }
        #expect(["max_content", "max_average", "max_luminance"].map(value) == [3_000, 350, 4_000])
        #expect(
            abs((value("red_x") ?? 0) - 0.708) < 0.001
                && abs((value("green_y") ?? 0) - 0.797) < 0.001)
    }
}
