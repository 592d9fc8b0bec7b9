import HalationTestbed

private let hardware = VideoHardware(EngineResources(settings: EngineSettings()).devices)

/// The options that choose each H.264 and HEVC encoder of this machine's own hardware.
private let encoders =
    hardware.nodes.flatMap { node in
        node.encoders.filter { [.h264, .hevc].contains($0.codec) }
            .map { "--encoder \($0.name) --vaapi-device \(node.path)" }
    } + hardware.nvencEncoders.map { "--encoder \($0.name)" }

private let decodingNodes = hardware.nodes.filter { $0.decoders.contains(.h264) }.map(
    \.path)

/// The test driver's main checks, on real devices. Those lose detail, and refuse tiny pictures.
struct RealHardwareTests {
    let workspace: Workspace

    init() throws {
        workspace = try Workspace()
        try workspace.makeClip(
            "in.mp4", seconds: 1, sound: "0.5*sin(2000*PI*t)",
            options: Workspace.longGOP + " -s 648x364 -sws_flags neighbor")
    }

    @Test(
        "Real hardware encodes the rendered frames, with their size, tags and sound",
        .enabled(if: !encoders.isEmpty, "no hardware here encodes video"),
        arguments: ["mp4", "mkv"])
    func encodes(container: String) throws {
        let film = "in.mp4 --trim 0-0.3 --trim 0.5-0.8 --effect sepia --effect contrast"
        let name = "out.\(container)"
        try workspace.halation("render \(film) -o plain.y4m")
        let expected = try workspace.pixels("plain.y4m", as: "yuv420p")
        for encoder in encoders {
            let outcome = try workspace.halation("render \(film) \(encoder) -y -o \(name)")
            try #require(outcome.status == 0, "\(outcome.errors)")
            #expect(try workspace.frameNumbers(name) == Array(0..<9) + Array(15..<24))
            let found = try workspace.pixels(name, as: "yuv420p")
            try #require(found.count == expected.count)
            // A mean square error of 6.5 is a PSNR of 40 dB.
            let squares = zip(found, expected).lazy.map { Int($0) - Int($1) }.reduce(0) {
                $0 + $1 * $1
            }
            #expect(Double(squares) / Double(found.count) < 6.5, "\(encoder)")
            #expect(try workspace.facts(name)["color_transfer"] == "bt709")
            #expect(try workspace.samples(name).count >= 28_800)
        }
    }

    @Test(
        "Real hardware decodes to the same pixels as software, also after a seek",
        .enabled(if: !decodingNodes.isEmpty, "no render node here decodes H.264"))
    func decodes() throws {
        let line = "render in.mp4 --trim 0.5-1 --trim 0-0.2 --format y4m --report report.json -o -"
        let expected = try workspace.halation("\(line) --decoder software").bytes
        for node in decodingNodes {
            let isSame = try workspace.halation("\(line) --vaapi-device \(node)").bytes == expected
            #expect(isSame, "\(node)")
            #expect(try workspace.reported("decoders") == ["vaapi"].json)
        }
    }
}
