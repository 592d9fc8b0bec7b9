import HalationTestbed

/// Edits a film of four frames to a segment, whose effects read neighbours, feedback, a video, a
/// layer, the sound and their own length, at random.
struct SideInputEditor {
    var film: Timeline
    var random: SeededGenerator
    private let workspace: Workspace

    static let edits = """
        side.y4m music.wav lengthen lengthen-first last-color slip-side volume music-start
        layer-start layer-end layer-color memory adjustment-start nested-color film-effect
        """.words

    init(_ workspace: Workspace, seed: Int) throws {
        (self.workspace, random) = (workspace, SeededGenerator(seed: seed))
        let shaders = [
            "around":
                "#pragma frames -2 2\nMAIN { return (source(uv, -2) + source(uv, 2) + source(uv)) / 3.0; }",
            "echo":
                "#pragma pass e = f feedback 3\nvec4 f(vec2 uv) { return mix(source(uv), previous(e, uv), 0.5); }\n"
                + "MAIN { return vec4(e(uv).rgb, 1); }",
            "side":
                "uniform sampler2D other;\nMAIN { return vec4(source(uv).rg, texture(other, uv).b, 1); }",
            "hear":
                "uniform float level; // [audio]\nMAIN { return vec4(level, source(uv).gb, 1); }",
            "length": "MAIN { return vec4(source(uv).r, duration / 60.0, source(uv).b, 1); }",
        ]
        for (name, code) in shaders {
            try workspace.write(
                "\(name).glsl", code.replacing("MAIN", with: "vec4 effect(vec2 uv)"))
        }
        film = try Timeline(
            json: """
                {"output": {"size": "16x16", "fps": 0.5},
                 "clips": [
                  {"color": "#804020", "duration": 8, "effects": ["length"]},
                  {"source": "main.y4m", "duration": 16, "effects": ["around"]},
                  {"color": "#208040", "duration": 24, "effects": ["side:other=@hidden", "echo"]},
                  {"timeline": {"clips": [{"color": "#c00000", "duration": 8}, {"color": "#0000c0", "duration": 8}]},
                   "effects": ["around"]},
                  {"color": "#204080", "duration": 16, "effects": ["hear", "side:other=side.y4m"]},
                  {"color": "#606060", "duration": 16}, {"color": "#909090", "duration": 16}],
                 "layers": [
                  {"id": "hidden", "color": "#0000c0", "at": 26, "duration": 6, "opacity": 0},
                  {"source": "music.wav", "at": 60},
                  {"adjustment": true, "at": 80, "effects": ["around"]}]}
                """, folder: workspace.folder)
        for name in ["main.y4m", "side.y4m", "music.wav"] { try make(name) }
    }

    mutating func make(_ edit: String) throws {
        let color = Color(red: random.double(0...1), green: 0.5, blue: random.double(0...1))
        switch edit {
        case "main.y4m", "side.y4m":
            let frames = (0..<30).flatMap { _ in
                Array("FRAME\n".utf8) + (0..<96).map { _ in UInt8(random.int(60...200)) }
            }
            try workspace.write(edit, bytes: Array("YUV4MPEG2 W8 H8 F1:2 C420\n".utf8) + frames)
        case "music.wav":
            let sound = "t/20*sin(600*t)*\(random.double(0.3...1))"
            try workspace.ffmpeg(Workspace.sound(sound, seconds: 20, rate: 8_000), edit)
        case "lengthen": film.clips[1].duration = 18
        case "lengthen-first": film.clips[0].duration = 10
        case "last-color": film.clips[6].color = color
        case "slip-side":
            let video = ParameterValue(source: workspace["side.y4m"], in: 4)
            film.clips[4].effects[1].params["other"] = Animated(video)
        case "volume": film.layers[1].volume = 0.5
        case "music-start": film.layers[1].at += 2
        case "layer-start": film.layers[0].at += 2
        case "layer-end": film.layers[0].duration = 4
        case "layer-color": film.layers[0].color = color
        case "memory": film.clips[2].effects[1].params["memory"] = "all"
        case "adjustment-start": film.layers[2].at += 6
        case "nested-color": film.clips[3].timeline?.clips[1].color = color
        case "film-effect": film.output.effects = [Effect("echo")]
        default: break
        }
    }
}
