import HalationTestbed

struct TextTests {
    let workspace: Workspace

    private static let srt = "1\n00:00:00,500 --> 00:00:01,000\nÉté\n<i>two</i>\n"
    private static let vtt = "WEBVTT\n\n00:00.500 --> 00:01.000\nÉté\n<i>two</i>\n"
    private static let ass = """
        [Script Info]
        ScriptType: v4.00+
        PlayResX: 160
        PlayResY: 90

        [V4+ Styles]
        Format: Name, Fontname, Fontsize, PrimaryColour, Alignment, ScaleX, ScaleY
        Style: Sign,DejaVu Serif,30,&H0000FF00,7,100,100

        [Events]
        Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
        Dialogue: 0,0:00:00.50,0:00:01.00,Sign,,0,0,0,,{\\pos(20,10)}Été, two

        """

    init() throws {
        workspace = try Workspace()
    }

    /// Two seconds of black at 10 frames a second, under layers that are given as JSON.
    private func film(_ layers: String) throws -> Timeline {
        let text = """
            { "output": { "size": "160x90", "fps": 10 },
              "clips": [{ "color": "black", "duration": 2 }], "layers": [\(layers)] }
            """
        return try Timeline(contentsOf: workspace.write("film.json", text))
    }

    private func build(_ layers: String) async throws -> Composition {
        try await TestDevice.quickest.engine().build(film(layers))
    }

    private func picture(
        _ layers: String, on device: TestDevice = .quickest
    ) async throws -> [UInt8] {
        try await device.engine().frame(of: build(layers), at: 0.7).rgba()
    }

    /// The frames of the film that are not all black.
    private func litFrames(_ layers: String) async throws -> [Int] {
        try await workspace.export(film(layers), to: "out.y4m") { $0.replaces = true }
        let pixels = try workspace.pixels("out.y4m", as: "gray")
        return (0..<20).filter { pixels[$0 * 14_400..<($0 + 1) * 14_400].contains { $0 > 30 } }
    }

    @Test("An ASS file looks as FFmpeg draws it", arguments: TestDevice.all)
    func assFile(device: TestDevice) async throws {
        try workspace.write("in.ass", Self.ass)
        try workspace.ffmpeg(
            "-f lavfi -i color=s=160x90:r=10,format=rgb24,ass=in.ass -ss 0.7 -frames:v 1 theirs.png"
        )
        let theirs = try workspace.pixels("theirs.png", as: "rgba")
        let ours = try await picture(#"{ "source": "in.ass", "style": { "size": 9 } }"#, on: device)
        #expect(ours.count { $0 == 255 } > 14_400 + 100)
        #expect(ours.count == theirs.count)
        #expect(zip(ours, theirs).map { abs(Int($0) - Int($1)) }.max() ?? 255 <= 2)
    }

    @Test("Cues show from their start to just before their end", arguments: ["srt", "vtt", "ass"])
    func timing(kind: String) async throws {
        try workspace.write("in.\(kind)", ["srt": Self.srt, "vtt": Self.vtt][kind] ?? Self.ass)
        #expect(try await litFrames(#"{ "source": "in.\#(kind)" }"#) == Array(5..<10))
    }

    @Test("A clip's start, trim and speed move its cues")
    func clock() async throws {
        try workspace.write("in.srt", Self.srt)
        let layer = #"{ "source": "in.srt", "at": 0.2, "in": 0.3, "speed": 0.5 }"#
        #expect(try await litFrames(layer) == Array(6..<16))
    }

    @Test("A title shows for its own frames, and one with no ink shows nothing")
    func titles() async throws {
        let layers =
            #"{ "text": "Hi", "at": 0.3, "duration": 0.4 }, { "text": " " }, { "text": "" }"#
        #expect(try await litFrames(layers) == Array(3..<7))
    }

    @Test("SRT and WebVTT take the clip's style, however they were saved")
    func savedForms() async throws {
        func windows(_ text: String) -> String { "\u{FEFF}" + text.replacing("\n", with: "\r\n") }
        let wide = windows(Self.srt).utf16.flatMap { [UInt8($0 & 0xFF), UInt8($0 >> 8)] }
        let styled = Self.vtt.replacing("WEBVTT\n", with: "WEBVTT\n\nSTYLE\n::cue { color: red }\n")
        let files = [
            "clean.srt": Array(Self.srt.utf8), "windows.SRT": Array(windows(Self.srt).utf8),
            "wide.srt": wide, "clean.vtt": Array(Self.vtt.utf8),
            "windows.vtt": Array(windows(styled).utf8),
        ]
        var pictures: Set<[UInt8]> = []
        for (name, bytes) in files {
            try workspace.write(name, bytes: bytes)
            let style = ##"{ "size": 30, "color": "#00f" }"##
            pictures.insert(try await picture(#"{ "source": "\#(name)", "style": \#(style) }"#))
        }
        let pixels = try #require(pictures.first)
        #expect(pictures.count == 1)
        let brightest = (0..<3).map {
            stride(from: $0, to: pixels.count, by: 4).map { pixels[$0] }.max()
        }
        #expect(brightest == [0, 0, 255])
    }

    @Test(
        "A file that is not subtitles fails when the film is built",
        arguments: [
            ("in.srt", nil, "no such file"), ("in.srt", Array("Dear Ann".utf8), "no subtitles"),
            ("in.vtt", [], "no subtitles"), ("in.ass", Array(srt.utf8), "no subtitles"),
            ("in.srt", Array("\(srt)\0\n\(srt)".utf8), "breaks off"),
            ("in.srt", Array(srt.utf8) + [0xE9, 0x74], "UTF-8"),
            (
                "in.vtt", Array("\(vtt)\n1 --> 2\nLost\n\n\(vtt.dropFirst(8))".utf8),
                "breaks off after the cue at 0.5 s"
            ),
        ] as [(String, [UInt8]?, String)])
    func badFiles(name: String, bytes: [UInt8]?, cause: String) async throws {
        if let bytes { try workspace.write(name, bytes: bytes) }
        let error = try await failure { try await build(#"{ "source": "\#(name)" }"#) }
        #expect(error.place == "layers[0].source")
        #expect(error.message.contains(name) && error.message.contains(cause))
        #expect(error.code.blamesInput)
    }

    @Test("An ASS file is read in its `encoding`, which the cache of segments tells apart")
    func encoding() async throws {
        let latin = Self.ass.unicodeScalars.map { UInt8($0.value) }
        try workspace.write("latin.ass", bytes: latin)
        try workspace.write("in.ass", Self.ass)
        func layer(_ encoding: String) -> String {
            #"{ "source": "latin.ass", "encoding": "\#(encoding)" }"#
        }
        #expect(try await picture(layer("windows-1252")) == picture(#"{ "source": "in.ass" }"#))
        let films = try ["windows-1252", "windows-1251", "windows-1252"].map { encoding in
            _ = try film(layer(encoding))
            #expect(try workspace.halation("render film.json -y -o out.mp4").status == 0)
            return try workspace.pixels("out.mp4", as: "gray")
        }
        #expect(films[0] != films[1] && films[0] == films[2])
    }

    @Test("A project takes in subtitles with their `encoding`")
    func importedEncoding() throws {
        try workspace.write("in.srt", bytes: Self.srt.unicodeScalars.map { UInt8($0.value) })
        _ = try film(#"{ "source": "in.srt", "encoding": "windows-1252" }"#)
        for command in [
            "project new Old", "project import Old film.json", "frame film.json --at 0.7 -o a.png",
            "frame --project Old --at 0.7 -o b.png",
        ] {
            let library = ["XDG_DATA_HOME": workspace["data"].path]
            #expect(try workspace.halation(command, environment: library).status == 0, "\(command)")
        }
        #expect(try workspace.pixels("a.png", as: "gray").contains { $0 > 30 })
        #expect(try workspace.pixels("a.png", as: "gray") == workspace.pixels("b.png", as: "gray"))
    }

    @Test("What no font can supply is a warning that names it")
    func missingFonts() async throws {
        try workspace.write("in.ass", Self.ass.replacing("DejaVu Serif", with: "Nowhere Roman"))
        let warnings = try await build(
            #"""
            { "text": "a", "style": { "font": "Nowhere Sans" } }, { "source": "in.ass" },
            { "text": "a", "style": { "font": "gone.ttf" } }, { "text": "a\uDBFF\uDFFD" },
            { "text": "a", "style": { "font": "dejavu serif" } },
            { "text": "a", "style": { "font": "monospace" } }
            """#
        ).warnings
        #expect(
            warnings.map(\.place) == [
                "layers[0].style.font", "layers[1].source", "layers[2].style.font",
                "layers[3].text",
            ])
        #expect(warnings.allSatisfy { $0.code == .missingFont && $0.code.blamesInput })
        for (warning, name) in zip(
            warnings, ["Nowhere Sans", "Nowhere Roman", "gone.ttf", "\u{10FFFD}"])
        {
            #expect(warning.message.contains(name))
        }
    }

    @Test("A font file beside the timeline is used, and is never replaced by an output")
    func fontFile() async throws {
        // Under another name of the same length, the font can only have come from the file.
        let path = try workspace.run(["fc-match", "-f", "%{file}", "DejaVu Serif:bold"]).output
        var font = Array(try Data(contentsOf: URL(filePath: path)))
        // A font has its names both in one byte a letter and in two.
        for padding in ["", "\0"] {
            let names = ["DejaVu", "Unseen"].map {
                Array($0.map { "\(padding)\($0)" }.joined().utf8)
            }
            font.replace(names[0], with: names[1])
        }
        try workspace.write("fonts/own.ttf", bytes: font)
        let own = #"{ "text": "Rag", "style": { "size": 40, "font": "fonts/own.ttf" } }"#
        let installed = own.replacing(#""fonts/own.ttf""#, with: #""DejaVu Serif", "bold": true"#)
        #expect(try await picture(own) == picture(installed))
        #expect(try await build(own).warnings.isEmpty)

        let still = try await TestDevice.quickest.engine().frame(of: build(own), at: 0)
        let error = try failure { try still.write(to: workspace["fonts/own.ttf"], replacing: true) }
        #expect(error.code == .outputExists)
    }

    @Test("A font file that is not a font is an error")
    func badFont() async throws {
        try workspace.write("own.ttf", "<html>")
        let error = try await failure {
            try await build(#"{ "text": "a", "style": { "font": "own.ttf" } }"#)
        }
        #expect(error.place == "layers[0].style.font")
        #expect(error.message.contains("own.ttf: it is not a TrueType or OpenType font"))
    }
}
