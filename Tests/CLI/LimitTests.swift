import HalationTestbed

struct LimitTests {
    let workspace: Workspace

    init() throws {
        workspace = try Workspace()
    }

    private static let clip = ##"{"color":"#000000","duration":1}"##

    private static func list(_ item: String, _ count: Int) -> String {
        "[" + repeatElement(item, count: count).joined(separator: ",") + "]"
    }

    /// A timeline that is just past one limit, and the file that it names.
    private func excess(_ limit: String) throws -> String {
        func film(_ keys: String) -> String { #"{"clips":[\#(Self.clip)],\#(keys)}"# }
        func using(_ name: String, _ text: String) throws -> String {
            try workspace.write(name, text)
            return film(#""output":{"effects":["\#(name)"]}"#)
        }
        switch limit {
        case "side": return film(#""output":{"size":"16386x2"}"#)
        case "pixels": return film(#""output":{"size":"16384x8194"}"#)
        case "source":
            try workspace.write("in.y4m", "YUV4MPEG2 W16386 H2 F25:1\nFRAME\n")
            return #"{"clips":[{"source":"in.y4m"}]}"#
        case "rate": return film(#""output":{"fps":1001}"#)
        case "clips": return #"{"clips":\#(Self.list(Self.clip, 100_001))}"#
        case "hours": return ##"{"clips":[\##(Self.clip),{"color":"#000000","duration":86400}]}"##
        case "bytes": return film(String(repeating: " ", count: 64 << 20))
        case "objects": return film(#""metadata":\#(Self.list("{}", 4_000_000))"#)
        case "effects": return film(#""output":{"effects":\#(Self.list(#""invert""#, 65))}"#)
        case "layers": return film(#""layers":\#(Self.list(Self.clip, 65))"#)
        case "sounds":
            try workspace.ffmpeg(Workspace.sound("0", seconds: 1), "in.wav")
            return film(#""layers":\#(Self.list(#"{"source":"in.wav"}"#, 1_025))"#)
        case "title": return #"{"clips":[{"text":"Wide","style":{"size":16384}}]}"#
        case "shader": return try using("big.glsl", String(repeating: " ", count: 1 << 20 + 1))
        case "cube": return try using("big.cube", "LUT_3D_SIZE 130\n")
        default: return try using("big.cube", "LUT_1D_SIZE 65537\n")
        }
    }

    @Test(
        "Input past a limit is refused quickly, and in little memory",
        arguments:
            "side pixels source rate clips hours bytes objects effects layers sounds title shader cube curve"
            .words)
    func refusal(limit: String) throws {
        try workspace.write("film.json", excess(limit))
        // A child's own peak would start at this process's, so a small program stands between.
        let timer = "/usr/bin/time -q -f %M -o peak '\(Workspace.halation.path)'"
        let outcome = try workspace.shell(
            "\(timer) render film.json --report report.json -o out.mp4")
        let kibibytes = try Int(String(decoding: workspace.bytes("peak"), as: UTF8.self).trimmed)
        #expect(outcome.status == 2)
        #expect(
            try workspace.reported("error.code") == .string("limit-exceeded"), "\(outcome.errors)")
        #expect(outcome.processorSeconds < 1)
        #expect(try #require(kibibytes) * 1_024 < 2_000_000_000)
    }

    @Test("5,000 clips from 500 files render with 256 file descriptors")
    func manyClips() throws {
        try workspace.makeClip(
            "in.mov", seconds: 1.0 / 3, sound: "0.1",
            options: "-s 8x8 -c:v rawvideo -pix_fmt uyvy422 -c:a pcm_s16le -ar 48000")
        let bytes = try workspace.bytes("in.mov")
        for index in 0..<500 {
            try workspace.write("\(index).mov", bytes: bytes)
        }
        let clips = (0..<5_000).map {
            #"{"source":"\#($0 % 500).mov","in":"\#($0 / 500)/30","duration":"1/30"}"#
        }
        try workspace.write("film.json", #"{"clips":[\#(clips.joined(separator: ","))]}"#)
        let outcome = try workspace.shell("ulimit -n 256; halation render film.json -q -o out.y4m")
        try #require(outcome.status == 0, "\(outcome.errors)")
        #expect(try workspace.frameNumbers("out.y4m") == (0..<5_000).map { $0 / 500 })
    }

    @Test("More files can sound, in turn and at once, than can be open")
    func manySounds() throws {
        try workspace.ffmpeg(Workspace.sound("1/256", seconds: 0.5), "in.wav")
        let bytes = try workspace.bytes("in.wav")
        let sources = try (0..<100).map { index in
            try workspace.write("\(index).wav", bytes: bytes)
            return #"{"source":"\#(index).wav""#
        }
        let clips = sources.map { $0 + #","duration":"1/30","volume":0}"# }.joined(separator: ",")
        let layers = sources.map { $0 + "}" }.joined(separator: ",")
        try workspace.write("film.json", #"{"clips":[\#(clips)],"layers":[\#(layers)]}"#)
        let outcome = try workspace.shell("ulimit -n 64; halation render film.json -q -o out.wav")
        try #require(outcome.status == 0, "\(outcome.errors)")
        #expect(abs(try workspace.samples("out.wav")[20_000].x - 100.0 / 256) < 0.001)
    }

    @Test("Ten times the clips take about ten times as long to plan, and not a hundred")
    func linearPlanning() throws {
        let seconds = try [500, 5_000].map { count in
            let clips = (0..<count).map {
                ##"{"id":"c\##($0)","color":"#000000","duration":1,"effects":["sepia"]}"##
            }
            let layers = (0..<count).map {
                ##"{"attach":"c\##($0)","color":"#ffffff","duration":1}"##
            }
            try workspace.write(
                "film.json",
                #"{"clips":[\#(clips.joined(separator: ","))],"layers":[\#(layers.joined(separator: ","))]}"#
            )
            let outcome = try workspace.shell("halation render film.json --dry-run -o out.y4m")
            #expect(outcome.status == 0)
            return outcome.processorSeconds
        }
        #expect(seconds[1] < seconds[0] * 20)
    }
}
