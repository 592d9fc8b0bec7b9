import HalationTestbed

/// One browser at a time, since each takes a core.
@Suite(
    .serialized,
    .enabled(
        if: Workspace.browserPython.exists,
        "Playwright is not in .build/studio. `make test` installs it."))
struct BrowserTests {
    @Test("A film that is cut in the browser outlasts a restart, and exports as it was cut")
    func journey() async throws {
        let workspace = try Workspace()
        let tone = "0.5*sin(2*PI*440*t)"
        try workspace.makeClip("first.mp4", seconds: 2, sound: tone)
        try workspace.makeClip("second.mp4", seconds: 2, first: 1_000, sound: tone)
        try await workspace.drive("journey.py")

        let facts = try workspace.facts("film.mp4")
        #expect(["codec_name", "height", "nb_frames"].map { facts[$0] } == ["h264", "720", "105"])
        #expect(facts["TAG:title"] == #"<img src=x onerror="alert(1)"> & Co/2"#)
        #expect(try workspace.facts("film.mp4", stream: "a:0")["codec_name"] == "aac")
        #expect(try workspace.frameNumbers("film.mp4") == Array(1_000..<1_060) + Array(15..<60))

        // The last square is always dark. The W3C matrix takes a grey to these multiples of it.
        let corner = try workspace.pixels(
            "film.mp4", as: "rgb24",
            filter: "crop=64:64:600:600,scale=1:1:flags=area+accurate_rnd+full_chroma_int")
        let grey = (32.0 - 16) * 255 / 219
        for (frame, gains) in [
            (0, [1.351, 1.203, 0.937]), (59, [1.351, 1.203, 0.937]), (60, [1, 1, 1]),
        ] {
            for (channel, gain) in gains.enumerated() {
                #expect(abs(Double(corner[3 * frame + channel]) - grey * gain) < 3)
            }
        }
        let saved = try workspace.bytes("Videos/-img src=x onerror=-alert(1)-- & Co-2 720p (2).mp4")
        #expect(try saved == workspace.bytes("film.mp4"))
    }

    @Test("A landscape clip is reframed by hand for a vertical film, which exports as it was shown")
    func verticalShort() async throws {
        let workspace = try Workspace()
        try workspace.ffmpeg(
            "-f lavfi -i color=blue:s=320x180:r=5:d=4,format=rgb24,drawbox=w=104:c=red:t=fill",
            "-vf scale=out_color_matrix=bt709 -pix_fmt yuv420p -colorspace bt709 wide.mp4")
        try workspace.ffmpeg(Workspace.sound("sin(2000*t)", seconds: 5), "song.wav")
        try await workspace.drive("short.py")

        // The frame takes 101 columns of the source, and the first 104 are red.
        let facts = try workspace.facts("short.mp4")
        #expect(["width", "height"].map { facts[$0] } == ["720", "1280"])
        let corners = try workspace.pixels(
            "short.mp4", as: "rgb24", filter: "format=rgb24,scale=2:2"
        ).prefix(12)
        let red = zip(corners, [255, 0, 0, 255, 0, 0, 255, 0, 0, 255, 0, 0])
        #expect(corners.count == 12 && red.allSatisfy { abs(Int($0) - $1) < 8 }, "\(corners)")
    }

    /// They share one browser, and each is reported by its own name.
    @Test("The page passes each of its basic cases: playing, titles and an export's age")
    func basics() async throws {
        try await Workspace().drive("cases.py", "basics")
    }
}
