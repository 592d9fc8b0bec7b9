import HalationTestbed
import HalationText

@Suite(
    .enabled(
        if: SystemFonts.states.contains { $0.contains("NotoColorEmoji") },
        "Noto Color Emoji is not installed. `make test` installs it."))
struct EmojiTests {
    /// The font's line is 2,400 units high, and each emoji 2,550 wide.
    private static let advance = 2_550.0 / 2_400

    private func isRed(_ pixel: RGBA) -> Bool { pixel.x > 0.7 && pixel.y < 0.4 && pixel.z < 0.4 }

    @Test("At the font's own size, an emoji is the picture that Pango draws")
    func likePango() throws {
        let workspace = try Workspace()
        // The font's bitmaps have 109 pixels to the em, and fill a line of 128.
        try workspace.write("in.txt", "🥦")
        try workspace.run([
            "sh", "-c",
            #"vips text out.png "$(cat in.txt)" --font 'Noto Color Emoji 109' --dpi 72 --rgba"#,
        ])
        let theirs = try workspace.pixels("out.png", as: "rgba").map { Double($0) / 255 }
        let pixels = stride(from: 0, to: theirs.count, by: 4).map { RGBA(theirs[$0..<$0 + 4]) }
        let ours = try Sheet { $0.size = 128 }.title("🥦").ink.values
        let sums = [Array(ours), pixels].map { $0.reduce(RGBA.zero) { $0 + $1 * $1.w } }
        #expect(sums[1].w > 5_000)
        #expect(all(sums[0] / sums[1] .> 0.95) && all(sums[0] / sums[1] .< 1.05), "\(sums)")
    }

    @Test(
        "A sequence is one picture in colour, as high as the line",
        arguments: ["🥳", "👩🏽‍🚀", "👍🏿", "🇫🇷", "1️⃣", "❤️", "🏳️‍🌈", "🌶"])
    func sequences(emoji: String) throws {
        let title = try Sheet { ($0.size, $0.box) = (60, .black) }.title("ab\(emoji)")
        let extent = title.inked.size.vector - 24
        #expect(abs(extent.x - 60 * (2 * Sheet.advance + Self.advance)) <= 1.5)
        #expect(abs(extent.y - 60) <= 1)
        #expect(title.ink.values.count { $0.rgb.max() - $0.rgb.min() > 0.1 } > 100)
    }

    @Test("In an HDR film an emoji has the colours of a picture of it")
    func hdr() async throws {
        let workspace = try Workspace()
        func film(_ color: String, _ clip: String) throws -> Timeline {
            let output = #"{ "size": "64x64", "fps": 1, "color": "\#(color)" }"#
            let text = #"{ "output": \#(output), "clips": [{ \#(clip), "duration": 1 }] }"#
            return try Timeline(json: text, folder: workspace.folder)
        }
        let title = #""text": "🥦", "style": { "size": 50 }"#
        let engine = try TestDevice.quickest.engine()
        try await engine.frame(of: engine.build(film("sdr", title)), at: 0)
            .write(to: workspace["still.png"])
        try await workspace.export(film("pq", title), to: "text.y4m")
        try await workspace.export(film("pq", #""source": "still.png""#), to: "still.y4m")
        let (text, still) = try (
            workspace.pixels("text.y4m", as: "yuv420p"),
            workspace.pixels("still.y4m", as: "yuv420p")
        )
        #expect(text.count { $0 > 60 && $0 < 120 } > 500)
        #expect(zip(text, still).count { abs(Int($0) - Int($1)) > 4 } < 40)
    }

    @Test("Digits, and signs in their form for text, stay letters", arguments: ["1#", "©❤", "😀︎"])
    func letters(text: String) throws {
        #expect(try Sheet().title(text).ink.values.allSatisfy { $0.rgb == .one })
    }

    @Test("An emoji stands on its line, and grows with the output", arguments: [1, 3])
    func baseline(scale: Int) throws {
        var sheet = Sheet { ($0.size, $0.align, $0.margin) = (50, .topLeft, 10) }
        sheet.pixelScale = scale
        let red = try sheet.title("a\nb🟥").ink.filter { isRed($0.value) }.keys
        let middle = red.reduce(.zero) { $0 + SIMD2<Double>($1) + 0.5 } / Double(red.count * scale)
        // The square is centred in its cell.
        #expect(abs(middle.x - (10 + 50 * (Sheet.advance + Self.advance / 2))) < 1.5)
        #expect(abs(middle.y - (10 + 50 * 1.5)) < 1.5)
    }

    @Test("An emoji has the letters' opacity, their outline and their shadow")
    func decorations() throws {
        let faint = try Sheet { $0.color = Color(red: 0, green: 0, blue: 1, alpha: 0.4) }.title("🟥")
        #expect(faint.ink.values.map(\.w).max() == 0.4)
        let row = try Sheet {
            ($0.size, $0.outline, $0.shadow) = (60, 4, 6)
            ($0.outlineColor, $0.shadowColor) = (.white, .black)
        }.title("🟥").ink.filter { $0.key.y == 90 }.values
        #expect(abs(row.count { $0 == .one } - 8) <= 3)
        #expect(abs(row.count { $0 == RGBA(0, 0, 0, 1) } - 6) <= 2)
    }

    @Test("Subtitles of each kind draw emoji, and go on in their own colour")
    func subtitles() throws {
        let sheet = Sheet { $0.size = 40 }
        let frames = [
            try sheet.srt(#"<font color="blue">🟥█</font>"#), try sheet.vtt("<c.blue>&#x1F7E5;█"),
            try sheet.ass(#"{\c&HFF0000&}🟥█"#),
        ]
        let alone = try sheet.title("🟥").ink.values.count(where: isRed)
        for ink in frames.map(\.ink.values) {
            #expect(abs(ink.count(where: isRed) - alone) < alone / 10)
            #expect(ink.count { $0 == RGBA(0, 0, 1, 1) } > 700)
        }
    }

    @Test("In ASS an emoji turns, and is cut and not squeezed where it leaves the frame")
    func placed() throws {
        let sheet = Sheet { $0.size = 60 }
        func blue(_ commands: String) throws -> [SIMD2<Int>] {
            let ink = try sheet.ass(#"{\an5\#(commands)}🇫🇷"#).ink
            return ink.filter { $0.value.z > $0.value.x + 0.3 && $0.value.w > 0.5 }.map(\.key)
        }
        // The flag's blue third is on its left, which a quarter turn anticlockwise takes down.
        let whole = try blue(#"\pos(320,90)"#)
        #expect(whole.count > 500 && whole.allSatisfy { $0.x < 155 })
        let turned = try blue(#"\pos(320,90)\frz90"#)
        #expect(!turned.isEmpty && turned.allSatisfy { $0.y > 95 })
        for cut in [#"\pos(640,90)"#, #"\pos(320,90)\clip(0,0,320,180)"#] {
            #expect(abs(try blue(cut).count - whole.count) < whole.count / 10)
        }
    }
}
