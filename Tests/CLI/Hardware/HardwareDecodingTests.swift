import HalationTestbed

/// The test driver gives the pictures that software does, and its tally shows which were its own.
struct HardwareDecodingTests {
    let workspace: Workspace

    init() throws {
        workspace = try Workspace()
        try workspace.makeClip("in.mp4", seconds: 0.5, options: "-c:v libx264 -bf 0 -g 6")
    }

    private func frames(_ name: String) throws -> [UInt8] {
        try workspace.pixels(name, as: "yuv420p")
    }

    private func expectOutput(_ expected: [UInt8]) throws {
        let isSame = try frames("out.y4m") == expected
        #expect(isSame)
    }

    @Test(
        "The device's frames reach the output, untouched or through the renderer",
        arguments: ["--decoder vaapi", "--decoder auto", "--effect sepia"])
    func decodes(options: String) throws {
        try workspace.render("in.mp4 \(options) -o out.y4m", quirks: "decode")
        #expect(try workspace.reported("decoders") == ["vaapi"].json)
        #expect(try workspace.reported("transfers.decode") == .string("copied"))
        // Its trial has taken four.
        #expect(try workspace.takeTally()["get"] == 15 + 4)
        let effect = options.contains("effect") ? options : ""
        try workspace.halation("render in.mp4 \(effect) --decoder software -o plain.y4m")
        try expectOutput(frames("plain.y4m"))
    }

    @Test("Ten bits come through whole")
    func tenBits() throws {
        try workspace.ffmpeg(
            "-f lavfi -i testsrc2=s=64x64:d=0.2,format=yuv420p10le,gblur",
            "-c:v libx265 -x265-params log-level=none -colorspace bt709 deep.mp4")
        try workspace.render(
            "deep.mp4 --pixel-format yuv420p10le -o out.y4m", quirks: "decode noderive")
        #expect(try workspace.reported("decoders") == ["vaapi"].json)
        let isSame =
            try workspace.pixels("out.y4m", as: "yuv420p10le")
            == workspace.pixels("deep.mp4", as: "yuv420p10le")
        #expect(isSame)
    }

    @Test("After a failure in mid-clip, software goes on from the same frame")
    func failure() throws {
        let outcome = try workspace.render("in.mp4 -o out.y4m", quirks: "decode decodefailat=9")
        #expect(outcome.errors.contains("in.mp4: decoding it in software"))
        #expect(try workspace.reported("decoders") == ["vaapi", "software"].json)
        // A frame is shown only once the one after it has been decoded.
        #expect(try workspace.takeTally()["get"] == 8 + 4)
        try expectOutput(frames("in.mp4"))
    }

    @Test("Each clip falls back by itself")
    func clipByClip() throws {
        try workspace.makeClip(
            "deep.mkv", seconds: 0.1, options: "-c:v libx264 -pix_fmt yuv420p10le")
        try workspace.makeClip("other.webm", seconds: 0.1, first: 3, options: "-c:v libvpx-vp9")
        try workspace.render(
            "deep.mkv other.webm in.mp4 --decoder vaapi -o out.y4m", quirks: "decode")
        #expect(try workspace.frameNumbers("out.y4m") == Array(0..<6) + Array(0..<15))
        #expect(try workspace.takeTally()["get"] == 15 + 4)
        let files = try ["0", "1", "2"].compactMap {
            try workspace.reported("warnings.\($0).file")?.text()
        }
        #expect(files.sorted() == ["deep.mkv".quoted, "other.webm".quoted])
    }

    @Test("Clips share one pool of surfaces, which holds only what they use at once")
    func surfaces() throws {
        try workspace.makeClip("next.mp4", seconds: 0.5, first: 15, options: "-c:v libx264 -bf 0")
        let line = "in.mp4 next.mp4 in.mp4 next.mp4 -y -o out.y4m"
        try workspace.render(line, quirks: "decode")
        _ = try workspace.takeTally()
        try workspace.render(line, quirks: "decode")
        #expect(try workspace.frameNumbers("out.y4m") == Array(0..<30) + Array(0..<30))
        // Each of up to four decoders holds x264's three references and three pictures more. The
        // pool that libavcodec would make for one alone has 24.
        #expect((1..<24).contains(try workspace.takeTally()["surface"] ?? 0))
    }

    @Test("--strict decodes in software, which alone tells of damage")
    func strict() throws {
        try workspace.render("in.mp4 --strict -o out.y4m", quirks: "decode")
        #expect(try workspace.reported("decoders") == ["software"].json)
        #expect(try workspace.reported("transfers.decode") == .string("none"))
        #expect(try workspace.takeTally().isEmpty)
    }

    @Test(
        "Software decodes, with no warning, when it is asked to or when auto is refused",
        arguments: [("software", "decode"), ("auto", ""), ("auto", "decode max=48")])
    func software(decoder: String, quirks: String) throws {
        try workspace.render("in.mp4 --decoder \(decoder) -o out.y4m", quirks: quirks)
        #expect(try workspace.reported("decoders") == ["software"].json)
        #expect(try workspace.reported("warnings") == .array([]))
        try expectOutput(frames("in.mp4"))
    }

    @Test("Asking for VA-API with no device is an error")
    func noDevice() throws {
        let outcome = try workspace.halation(
            "render in.mp4 --decoder vaapi --vaapi-device gone -o out.y4m")
        #expect(outcome.status == 1)
        #expect(outcome.errors.contains("gone: cannot open it"))
        #expect(workspace.names == ["in.mp4"])
    }

    @Test(
        "Asking for NVDEC with no driver is an error",
        .disabled(if: access("/dev/nvidiactl", F_OK) == 0, "NVIDIA's driver is running"))
    func noNVDEC() throws {
        let outcome = try workspace.halation("render in.mp4 --decoder nvdec -o out.y4m")
        #expect(outcome.status == 1)
        #expect(outcome.errors.contains("NVDEC cannot decode: NVIDIA's driver is not running"))
    }
}
