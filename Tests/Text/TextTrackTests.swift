import HalationTestbed
import HalationText

struct TextTrackTests {
    private static let size = Sheet().size

    private func draw(
        _ text: String, scale: Int = 1, _ change: (inout TextStyle) -> Void = { _ in }
    ) throws -> SourceFrame {
        var sheet = Sheet(change)
        sheet.pixelScale = scale
        return try sheet.title(text)
    }

    /// The size of the box around a text, less its padding of a fifth of a line on each side.
    private func extent(_ text: String) throws -> SIMD2<Double> {
        try draw(text) { $0.box = .black }.inked.size.vector - 8
    }

    @Test("A title is just its ink inside a clear border, in its colour with straight alpha")
    func patch() throws {
        let title = try draw("Halo") { $0.color = Color(red: 1, green: 0.4, blue: 0, alpha: 0.6) }
        let (frame, size) = (title.frame, title.frame.format.size)
        #expect(title.shape.patch?.canvas == Self.size)
        #expect(frame.format.pixels == .rgba)
        let inked = size.places.filter { frame[$0, $1].w > 0 }
        #expect(Set(inked.map(\.x)).isSuperset(of: [1, size.width - 2]))
        #expect(Set(inked.map(\.y)).isSuperset(of: [1, size.height - 2]))
        #expect(inked.allSatisfy { (1..<size.width - 1) ~= $0 && (1..<size.height - 1) ~= $1 })
        #expect(inked.allSatisfy { frame[$0, $1].rgb == SIMD3(1, 0.4, 0) })
        #expect(inked.map { frame[$0, $1].w }.max() == 0.6)
    }

    @Test(
        "Every character of a title takes its place, whatever it means in ASS",
        arguments: ["plain", #"{\b1}a"#, #"a\Nb\hc\n"#, #"\{}\"#, "100%s, 5%", "  x", "<i>Ωж</i>"])
    func textStaysText(text: String) throws {
        let extent = try extent(text)
        #expect(abs(extent.x - Double(text.count) * 20 * Sheet.advance) <= 1)
        #expect(extent.y == 20)
    }

    @Test("A newline breaks the line", arguments: ["a\nb\nc", "a\r\nb\rc", "a\n\nc"])
    func newlines(text: String) throws {
        #expect(try extent(text).y == 60)
    }

    @Test(
        "A long line wraps within the margins, with spaces or without",
        arguments: ["word ", "映画の字幕。", "ab\u{200B}"])
    func wrapping(piece: String) throws {
        let inked = try draw(String(repeating: piece, count: 12)) {
            ($0.margin, $0.box) = (40, .black)
        }.inked
        #expect(inked.origin.x >= 40 && inked.origin.x + inked.size.width <= 280)
        #expect(inked.size.width > 110)
        #expect(inked.size.height >= 48)
    }

    @Test("Hebrew runs from the right, so its full stop is on the left")
    func rightToLeft() throws {
        let frame = try draw("שלום.") { ($0.font, $0.size) = ("DejaVu Sans", 60) }.frame
        let top = frame.format.size.places.filter { $0.x < 5 && frame[$0.x, $0.y].w > 0 }.map(\.y)
        #expect(try #require(top.min()) > frame.format.size.height * 2 / 3)
    }

    @Test("Text sits where it is aligned, a margin from the edges", arguments: 0..<9)
    func alignment(index: Int) throws {
        let align = Alignment.allCases[index]
        let (origin, size) = try draw("ab") { ($0.align, $0.margin, $0.box) = (align, 15, .black) }
            .inked
        func share(_ low: String, _ high: String) -> Double {
            align.name.contains(low) ? 0 : align.name.contains(high) ? 1 : 0.5
        }
        let shares = SIMD2(share("left", "right"), share("top", "bottom"))
        let gap = SIMD2(origin) - (15 + (Self.size.vector - 30 - size.vector) * shares)
        #expect(max(gap.max(), -gap.min()) <= 1)
    }

    @Test("Outline, shadow and box go together, in timeline pixels", arguments: [1, 2])
    func decorations(scale: Int) throws {
        let (red, green, blue) = (RGBA(1, 0, 0, 1), RGBA(0, 1, 0, 1), RGBA(0, 0, 1, 1))
        let title = try draw("█", scale: scale) {
            ($0.size, $0.outline, $0.shadow) = (60, 3, 5)
            ($0.outlineColor, $0.shadowColor, $0.box) = (
                Color("#f00") ?? .black, Color("#0f0") ?? .black, Color("#00f")
            )
        }
        let size = title.frame.format.size
        let row = (0..<size.width).map { title.frame[$0, size.height / 2] }
        // A pixel at each end of a stretch may be a blend.
        for (color, width) in [(red, 6), (green, 5), (blue, 2 * 12 - 5), (.one, 31)] {
            #expect(abs(row.count { $0 == color } - width * scale) <= 3, "\(color)")
        }
        #expect(try #require(row.firstIndex(of: green)) > #require(row.lastIndex(of: red)))
    }

    @Test("Bold has more ink, and italic leans to the right")
    func weightAndSlant() throws {
        /// The ink of a bar, and how far its top is to the right of its foot.
        func measure(_ change: (inout TextStyle) -> Void) throws -> (ink: Double, lean: Int) {
            let frame = try draw("l") {
                ($0.font, $0.size) = ("DejaVu Sans", 100)
                change(&$0)
            }.frame
            let size = frame.format.size
            let starts = [2, size.height - 3].map { y in
                (0..<size.width).firstIndex { frame[$0, y].w > 0.5 } ?? 0
            }
            return (size.places.reduce(0) { $0 + frame[$1.x, $1.y].w }, starts[0] - starts[1])
        }
        let plain = try measure { _ in }
        #expect(plain.lean == 0)
        #expect(try measure { $0.bold = true }.ink > 1.5 * plain.ink)
        #expect(try measure { $0.italic = true }.lean > 8)
    }

    @Test("Subtitles give one frame for as long as a cue shows, and none between cues")
    func reuse() throws {
        let track = try subtitles("1\n00:00:01,000 --> 00:00:02,000\nOne\n")
        let serials = try [0.999, 1, 1.5, 1.999, 2].map { try track.frame(at: $0)?.frame.serial }
        let shown = try #require(serials[1])
        #expect(serials == [nil, shown, shown, shown, nil])
    }

    @Test("Where a cue is stacked does not depend on the frames that were drawn before")
    func purity() throws {
        let text =
            "1\n00:00:00,000 --> 00:00:02,000\nOne\n\n2\n00:00:01,000 --> 00:00:03,000\nTwo\n"
        let played = try subtitles(text)
        let heights = try [0.5, 1.5].map {
            try #require(try played.frame(at: $0)).inked.size.height
        }
        #expect(heights[1] == heights[0] + Self.size.height / 18)
        #expect(try played.frame(at: 2.5)?.shape == subtitles(text).frame(at: 2.5)?.shape)
    }

    @Test("Braces in a cue are text, unless they hold a command")
    func braces() throws {
        let widths = try ["{sighs}", "(sighs)", #"{\an8}(sighs)"#].map { text in
            let track = try subtitles("1\n00:00:00,000 --> 00:00:01,000\n\(text)\n")
            return try #require(try track.frame(at: 0)).inked.size.width
        }
        #expect(widths.allSatisfy { abs(Double($0) - (7 * 10 * Sheet.advance + 4)) <= 1 })
    }

    private func subtitles(_ text: String) throws -> TextTrack {
        try Sheet { ($0.size, $0.box) = (nil, .black) }.track("in.srt", bytes: Array(text.utf8))
    }
}
