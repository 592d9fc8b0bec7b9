import HalationTestbed

/// The test driver paints a pattern in place of the stream, which shows who decoded each frame.
struct HardwareDecodingTests {
    let workspace: Workspace

    init() throws {
        workspace = try Workspace()
        // Without B-frames, the driver's count of pictures is the frame's number.
        try workspace.makeClip("in.mp4", seconds: 0.5, options: "-c:v libx264 -bf 0 -g 6")
    }

    /// The driver's 64x64 pictures as planar samples, by the formulas in its README.
    private func pattern(_ numbers: some Sequence<Int>) -> [UInt8] {
        let luma = Size(64, 64).places.map { 64 + ($0.x + 2 * $0.y) % 128 }
        let blue = Size(32, 32).places.map { 112 + ($0.x + $0.y) % 32 }
        return numbers.flatMap { luma + blue + repeatElement(112 + $0 % 32, count: 32 * 32) }.map(
            UInt8.init)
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
        arguments: [
            "--decoder vaapi", "--decoder auto",
            "--effect brightness:amount=0.5 --effect brightness:amount=2",
        ])
    func decodes(options: String) throws {
        try workspace.render("in.mp4 \(options) -o out.y4m", quirks: "decode")
        #expect(try workspace.reported("decoders") == ["vaapi"].json)
        let (found, expected) = (try frames("out.y4m"), pattern(0..<15))
        try #require(found.count == expected.count)
        // Resampling chroma softens the pattern's edges, so rendered frames are judged by the mean.
        let error = zip(found, expected).reduce(0) { $0 + abs(Int($1.0) - Int($1.1)) }
        #expect(error <= (options.contains("effect") ? found.count / 2 : 0))
    }

    @Test("Ten bits come through whole")
    func tenBits() throws {
        try workspace.makeClip(
            "deep.mp4", seconds: 0.2,
            options: "-c:v libx265 -pix_fmt yuv420p10le -x265-params bframes=0:log-level=none")
        try workspace.render(
            "deep.mp4 --pixel-format yuv420p10le -o out.y4m", quirks: "decode noderive")
        let expected = pattern(0..<6).flatMap { [$0 << 2, $0 >> 6] }
        let isSame = try workspace.pixels("out.y4m", as: "yuv420p10le") == expected
        #expect(isSame)
    }

    @Test("After a failure in mid-clip, software goes on from the same frame")
    func failure() throws {
        let outcome = try workspace.render("in.mp4 -o out.y4m", quirks: "decode decodefailat=9")
        #expect(outcome.errors.contains("in.mp4: decoding it in software"))
        #expect(try workspace.reported("decoders") == ["vaapi", "software"].json)
        // A frame is shown only once the one after it has been decoded.
        try expectOutput(pattern(0..<8) + frames("in.mp4").dropFirst(pattern(0..<8).count))
    }

    @Test("Each clip falls back by itself")
    func clipByClip() throws {
        try workspace.makeClip(
            "deep.mkv", seconds: 0.1, options: "-c:v libx264 -pix_fmt yuv420p10le")
        try workspace.makeClip("other.webm", seconds: 0.1, first: 3, options: "-c:v libvpx-vp9")
        try workspace.render(
            "deep.mkv other.webm in.mp4 --decoder vaapi -o out.y4m", quirks: "decode")
        #expect(try workspace.frameNumbers("out.y4m").prefix(6) == [0, 1, 2, 3, 4, 5])
        let isSame = try frames("out.y4m").dropFirst(pattern(0..<6).count).elementsEqual(
            pattern(0..<15))
        #expect(isSame)
        let files = try ["0", "1", "2"].compactMap {
            try workspace.reported("warnings.\($0).file")?.text()
        }
        #expect(files.sorted() == ["deep.mkv".quoted, "other.webm".quoted])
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
}
