import HalationTestbed

struct GIFTests {
    let workspace: Workspace

    init() throws {
        workspace = try Workspace()
    }

    private func export(_ json: String) async throws {
        try await workspace.export(Timeline(json: json, folder: workspace.folder), to: "out.gif")
    }

    /// Each frame's delay in hundredths of a second, from the graphic control blocks of GIF89a.
    private func delays() throws -> [Int] {
        let bytes = try workspace.bytes("out.gif")
        return bytes.indices.filter { bytes[$0...].starts(with: [0x21, 0xF9, 4]) }
            .map { Int(bytes[$0 + 4]) | Int(bytes[$0 + 5]) << 8 }
    }

    @Test(
        "Each frame starts on the hundredth nearest to its time",
        arguments: [(30, 32), (24, 10), (10, 1), (1, 2)])
    func timing(rate: Int, count: Int) async throws {
        let url = try workspace.makeClip(
            "in.mp4", rate: Rational(rate), seconds: Double(count + 1) / Double(rate))
        try await workspace.export(
            Timeline(clips: [Clip(source: url, out: Rational(count, rate))]), to: "out.gif")
        #expect(try workspace.frameNumbers("out.gif") == Array(0..<count))
        let starts = (0...count).map { Int((Double($0 * 100) / Double(rate)).rounded()) }
        #expect(try delays() == zip(starts.dropFirst(), starts).map(-))
    }

    @Test("A film above 50 fps loses frames, and keeps its length")
    func highRate() async throws {
        let url = try workspace.makeClip("in.mp4", rate: 60, seconds: 0.5)
        let report = try await workspace.export(Timeline(clips: [Clip(source: url)]), to: "out.gif")
        #expect(try delays() == Array(repeating: 2, count: 25))
        #expect(
            try workspace.frameNumbers("out.gif")
                == (0..<25).map { ($0 * 6).dividedRoundingUp(by: 5) })
        #expect(report.warnings.count == 1)
    }

    @Test("The palette has the colours of the whole film, even those of one frame")
    func palette() async throws {
        let colors: [[UInt8]] = [
            [0xC8, 0x64, 0x32], [0x12, 0x9A, 0xDE], [0xC8, 0x64, 0x32], [0x77, 0x11, 0x55],
        ]
        let clips = colors.map { color in
            ##"{"color": "#\##(color.map { String($0, radix: 16) }.joined())", "duration": 0.1}"##
        }
        try await export(
            #"{"output": {"size": "15x9", "fps": 10}, "clips": [\#(clips.joined(separator: ","))]}"#
        )
        let expected = colors.flatMap { repeatElement($0, count: 15 * 9).joined() }
        #expect(try workspace.pixels("out.gif", as: "rgb24") == expected)
    }

    @Test("Up to 255 colours are all kept, and more come close", arguments: [255, 256])
    func manyColors(count: Int) async throws {
        let number = "min(X+16*Y,\(count - 1))"
        try workspace.ffmpeg(
            "-f lavfi -i color=s=16x16,format=gbrp,geq=r='\(number)':g='255-\(number)':b=9",
            "-frames:v 1 in.png")
        try await workspace.export(
            Timeline(clips: [Clip(source: workspace["in.png"], out: 0.03)]), to: "out.gif")
        let (found, expected) = (
            try workspace.pixels("out.gif", as: "rgb24"),
            try workspace.pixels("in.png", as: "rgb24")
        )
        try #require(found.count == expected.count)
        #expect(
            zip(found, expected).allSatisfy { abs(Int($0) - Int($1)) <= (count == 255 ? 0 : 3) })
    }

    @Test("A transparent background stays clear")
    func transparency() async throws {
        try await export(
            """
            {"output": {"size": "16x16", "background": "transparent"},
             "clips": [{"color": "#c86432", "duration": 0.1, "scale": 0.5}]}
            """)
        let last = Array(try workspace.pixels("out.gif", as: "rgba").suffix(16 * 16 * 4))
        #expect(last[3] == 0)
        #expect(last[((8 * 16 + 8) * 4)...].prefix(4) == [200, 100, 50, 255])
    }

    @Test("Memory does not grow with the film's length")
    func memory() throws {
        try workspace.ffmpeg("-f lavfi -i mandelbrot=s=320x240 -frames:v 1 in.png")
        let peaks = try [1, 20].map { seconds in
            let film = #"{"clips": [{"source": "in.png", "duration": \#(seconds)}]}"#
            try workspace.write("film.json", film)
            // A child's own peak would start at this process's, so a small program stands between.
            let command =
                [Workspace.halation.path] + "render film.json --no-cache -qy -o out.gif".words
            let kibibytes = try workspace.run(["/usr/bin/time", "-f", "%M"] + command).errors
            return try #require(Int(kibibytes.trimmed)) * 1_024
        }
        // Keeping the frames would take 175 MB more.
        #expect(peaks[1] - peaks[0] < 40 << 20)
    }
}
