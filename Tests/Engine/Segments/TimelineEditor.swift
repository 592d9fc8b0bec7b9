import HalationTestbed

/// Edits a film of four frames to a segment, which has every kind of clip and of file, at random.
struct TimelineEditor {
    var film: Timeline
    var random: SeededGenerator
    private let workspace: Workspace
    private var version = 0

    private static let files =
        """
        a.y4m logo.pgm frames/03.pgm look.glsl shade.glsl paper.pgm look.cube log.cube wipe.glsl
        cues.srt font.ttf
        """.words
    static let edits =
        files
            + """
            trim trim slip swap speed reverse loop fade fade place keyframe keyframe parameter timed
            disable transition transition layer-start layer-start layer-order text style blend range
            background output-effect output-timed
            """.words

    init(_ workspace: Workspace, seed: Int) throws {
        (self.workspace, random) = (workspace, SeededGenerator(seed: seed))
        film = try Timeline(
            json: """
                {"output": {"size": "64x36", "fps": 0.5},
                 "clips": [
                  {"source": "a.y4m", "duration": 12, "effects": ["look", "look.cube"]},
                  {"source": "frames/%02d.pgm", "transition": {"name": "wipe", "duration": 4}},
                  {"color": "#336699", "duration": 10, "effects": ["sepia"]},
                  {"source": "a.y4m", "in": 3, "duration": 9, "inputLut": "log.cube"},
                  {"source": "logo.pgm", "duration": 9}],
                 "layers": [
                  {"source": "logo.pgm", "scale": 0.3, "position": [0.8, 0.3], "fadeOut": 3},
                  {"text": "One", "at": 4, "duration": 20, "style": {"font": "font.ttf", "size": 14}},
                  {"source": "cues.srt", "at": 30, "duration": 12, "style": {"size": 12}}]}
                """, folder: workspace.folder)
        for name in Self.files + (0..<10).map({ "frames/0\($0).pgm" }) { try rewrite(name) }
    }

    /// Gives a file other contents, but the same time and mostly the same size.
    private mutating func rewrite(_ name: String) throws {
        version += 1
        let share = "0.\(10 + version % 90)"
        func noise(_ count: Int) -> [UInt8] { (0..<count).map { _ in UInt8(random.int(16...235)) } }
        let bytes: [UInt8] =
            switch name {
            case "a.y4m":
                Array("YUV4MPEG2 W8 H8 F2:1 C420\n".utf8)
                    + (0..<80).flatMap { _ in Array("FRAME\n".utf8) + noise(96) }
            case "shade.glsl": Array("const float shade = \(share);".utf8)
            case "look.glsl":
                Array(
                    """
                    #include "shade.glsl"
                    uniform sampler2D paper = "paper.pgm";
                    vec4 color(vec4 p) { return p + vec4(\(share), shade, texture(paper, uv).r, 0) / 4.0; }
                    """.utf8)
            case "wipe.glsl":
                Array(
                    "vec4 transition(vec2 uv) { return mix(getFromColor(uv), getToColor(uv), progress * \(share)); }"
                        .utf8)
            case "look.cube", "log.cube": Array("LUT_1D_SIZE 2\n0 \(share) 0\n1 1 1\n".utf8)
            case "cues.srt": Array("1\n00:00:01,000 --> 00:00:07,000\n\(share)\n".utf8)
            case "font.ttf": try font()
            default: Array("P5\n4 4\n255\n".utf8) + noise(16)
            }
        let url = try workspace.write(name, bytes: bytes)
        // A font that is loaded is known by its time.
        guard name != "font.ttf" else { return }
        try FileManager.default.setAttributes(
            [.modificationDate: Date(timeIntervalSince1970: 0)], ofItemAtPath: url.path)
    }

    private func font() throws -> [UInt8] {
        let family = workspace["font.ttf"].exists ? "DejaVu Serif" : "DejaVu Sans"
        let path = try workspace.run(["fc-match", "-f", "%{file}", family]).output
        return Array(try Data(contentsOf: URL(filePath: path)))
    }

    mutating func make(_ edit: String) throws {
        guard !Self.files.contains(edit) else { return try rewrite(edit) }
        let (main, layer) = (random.int(0...4), random.int(0...2))
        let video = film.clips.indices.filter { film.clips[$0].source?.pathExtension == "y4m" }
        let (moving, time) = (random.pick(video), Time(random.int(8...18)))
        let share = random.double(0.2...0.9)
        let timed = Effect("grain", ["amount": 0.3])
        switch edit {
        case "trim": film.clips[moving].duration = time
        case "slip": film.clips[moving].in += 1
        case "swap": film.clips.swapAt(2, random.int(3...4))
        case "speed": film.clips[moving].speed = 0.5
        case "reverse": film.clips[moving].reverse.toggle()
        case "loop": (film.clips[moving].loop, film.clips[moving].out) = (true, 7)
        case "fade": (film.clips[main].fadeOut, film.layers[0].fadeIn) = (time, time + 5)
        case "place": (film.clips[main].rotation, film.clips[main].crop.x) = (10, share / 2)
        case "keyframe":
            film.layers[layer].opacity = Animated(keyframes: [
                Keyframe(at: 0, value: 1), Keyframe(at: time * 3, value: share),
            ])
        case "parameter":
            let keys = [Keyframe<ParameterValue>(at: 0, value: 0), Keyframe(at: time, value: 1)]
            film.clips[random.int(2...4)].effects.append(
                Effect("sepia", ["intensity": Animated(keyframes: keys)]))
        case "timed": film.layers[0].effects.append(timed)
        case "disable": film.clips[0].effects[1].enabled = false
        case "transition":
            film.clips[random.int(1...4)].transition = Transition(
                "wipe", duration: time > 12 ? 4 : 2)
        case "layer-start": film.layers[layer].at += 2
        case "layer-order": film.layers.swapAt(1, 2)
        case "text", "style":
            let title = try #require(film.layers.firstIndex { $0.text != nil })
            if edit == "text" { film.layers[title].text = "Two" }
            if edit == "style" { film.layers[title].style.italic = true }
        case "blend": film.layers[layer].blend = .multiply
        case "range": film.clips[moving].sourceColor.range = .full
        case "background": film.output.background = Color(red: share, green: 0, blue: 0)
        case "output-effect": film.output.effects.append(Effect("invert"))
        default: film.output.effects.append(timed)
        }
    }
}
