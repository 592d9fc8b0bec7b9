import HalationTestbed

struct FittingTests {
    private static let word = String(repeating: "0123456789", count: 7)

    @Test("A word that is wider than the frame is broken, and loses no letter", arguments: 0..<4)
    func longWord(kind: Int) throws {
        let sheet = Sheet { $0.margin = 10 }
        let draw = [sheet.title, sheet.srt, { try sheet.vtt($0) }, sheet.ass][kind]
        let (origin, size) = try draw(Self.word).inked
        #expect(origin.x >= 10 && origin.x + size.width <= 310)
        // 29 letters fit in 300 pixels, so there are three lines.
        #expect((41...60).contains(size.height))
        #expect(abs(try draw(Self.word).inkArea / draw("0123456789").inkArea - 7) < 0.1)
    }

    @Test("A word that reaches into the margins stays whole")
    func inMargins() throws {
        let title = try Sheet { $0.margin = 40 }.title(String(Self.word.prefix(28)))
        #expect(title.inked.size.height < 20)
    }

    @Test("An address is broken after its signs")
    func address() throws {
        let sheet = Sheet { $0.maxWidth = 0.5 }
        #expect(
            try sheet.title("first.second@example.org").ink
                == sheet.title("first.second@\nexample.org").ink)
    }

    @Test("`shrink` keeps the lines, and makes the widest as wide as it may be")
    func shrinking() throws {
        let sheet = Sheet { ($0.maxWidth, $0.overflow, $0.box) = (0.5, .shrink, .black) }
        let size = try sheet.title("a line of thirty letters in it\nshort").inked.size
        #expect(abs(size.width - 160) <= 1)
        #expect(abs(Double(size.height) - (8 + 2 * 152 / (30 * Sheet.advance))) <= 1)
        #expect(try sheet.title("short").inked.size.height == 28)
    }

    @Test("A proxy breaks a word where the film does")
    func proxy() throws {
        var sheet = Sheet { ($0.box, $0.maxWidth) = (.black, 0.61) }
        let small = try sheet.title(Self.word).inked.size.vector
        sheet.pixelScale = 4
        let gap = try sheet.title(Self.word).inked.size.vector / 4 - small
        #expect(max(gap.max(), -gap.min()) <= 1)
    }

    @Test("Random text stays inside the frame and within its width", arguments: 1...40)
    func randomText(seed: Int) throws {
        var random = SeededGenerator(seed: seed)
        let words = (0..<random.int(1...12)).map { _ in
            String((0..<random.pick([1, 4, 9, 60])).map { _ in random.pick(Array("Wil-/é\\{ש😀")) })
        }
        let sheet = Sheet {
            ($0.font, $0.box, $0.margin) = ("DejaVu Sans", .black, 6)
            $0.size = random.pick([12, 30, 70, 250])
            $0.align = random.pick(Alignment.allCases)
            $0.maxWidth = random.pick([nil, 0.6, 0.9])
            $0.overflow = random.pick(TextOverflow.allCases)
        }
        let text = words.map { $0 + random.pick([" ", " ", "\n"]) }.joined().dropLast()
        let (origin, size) = try sheet.title(String(text)).inked
        // libass cuts a box at the frame's edge, so one that is whole touches none.
        #expect(all(origin .> 0) && all(origin &+ size.sides .< sheet.size.sides))
        // It wraps lines by their ink, and the box goes round their side bearings too.
        let bearings = (sheet.style.size ?? 0) / 8
        #expect(
            Double(size.width) <= 320 * (sheet.style.maxWidth ?? 1) + bearings + 1,
            "\(text.debugDescription) in \(sheet.style)")
    }
}
