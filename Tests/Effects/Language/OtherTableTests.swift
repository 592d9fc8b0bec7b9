import HalationTestbed

/// Look-up tables as `.3dl` files and as Hald images.
struct OtherTableTests {
    private let bench: Bench
    private var workspace: Workspace { bench.workspace }

    init() throws {
        bench = try Bench()
    }

    private func error(of effect: String, againstFFmpeg arguments: String) async throws -> Double {
        let bytes = try workspace.ffmpeg(
            "-i clip.pam \(arguments) -frames:v 1 -pix_fmt rgb24 -f rawvideo -"
        ).bytes
        return try await bench.render(effect, on: .quickest).error { x, y in
            RGBA((0..<3).map { Double(bytes[(y * 16 + x) * 3 + $0]) / 255 } + [1])
        }
    }

    @Test("A .3dl table of random colours gives what FFmpeg gives")
    func lustre() async throws {
        var random = SeededGenerator(seed: 3)
        let inputs = (0...16).map { "\(min($0 * 64, 1_023))" }.joined(separator: " ")
        let rows = (0..<17 * 17 * 17).map { _ in
            (0..<3).map { _ in "\(random.int(0...4_095))" }.joined(separator: " ")
        }
        try workspace.write(
            "look.3dl", (["# A look.", inputs] + rows).joined(separator: "\r\n") + "\r\n")
        #expect(try await error(of: "look.3dl", againstFFmpeg: "-vf lut3d=look.3dl") <= 2)
    }

    @Test(
        "Its depth is the stated one, or the least that holds its codes",
        arguments: [
            ("0 1023", 1_023, 1.0), ("3DMESH\nMesh 0 12\n0 1023", 1_023, 0.25),
            ("0 1023", 65_535, 1), ("", 4_095, 1),
        ])
    func depths(header: String, code: Int, gain: Double) async throws {
        let rows = (0..<8).map { "\($0 / 4 * code) \($0 / 2 % 2 * code) \($0 % 2 * code)\n" }
        try workspace.write("look.3dl", header + "\n" + rows.joined() + "\nLUT8\ngamma 1.0\n")
        #expect(
            try await bench.render("look.3dl", on: .quickest).error {
                RGBA(bench.clip[$0, $1].rgb * gain, 1)
            } <= 1)
    }

    @Test("A Hald image gives what FFmpeg gives", arguments: ["rgb24", "rgb48be"])
    func hald(pixels: String) async throws {
        try workspace.ffmpeg(
            "-f lavfi -i haldclutsrc=3,curves=vintage,colorchannelmixer=rg=0.3:gb=-0.2",
            "-frames:v 1 -pix_fmt \(pixels) look.png"
        )
        #expect(try await error(of: "look.png", againstFFmpeg: "-i look.png -lavfi haldclut") <= 2)
    }

    @Test(
        "What is wrong with a table is named",
        arguments: [
            ("0 1023\n0 0 0\n", "it has 1 rows"),
            ("0 1023\n0 0 0\n0 0 0.5\n", "not three whole numbers"),
            ("0 9 99 1023\n" + String(repeating: "1 2 3\n", count: 64), "even steps"),
        ])
    func refusals(text: String, cause: String) async throws {
        try workspace.write("look.3dl", text)
        #expect(try await failure { try await bench.build("look.3dl") }.message.contains(cause))
    }

    @Test("Any other picture is no effect")
    func notHald() async throws {
        try workspace.ffmpeg("-i clip.pam photo.png")
        #expect(
            try await failure { try await bench.build("photo.png") }.message.contains("Hald image"))
    }
}
