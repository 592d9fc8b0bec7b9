import CHalationASS
import HalationCore

extension TextStyle {
    /// Whether text is a title or subtitles, which have other defaults.
    enum Role { case title, subtitles }

    /// The style's lengths and its place, with the defaults for a role filled in.
    struct Metrics {
        let size: Double
        let outline: Double
        /// Between the letters and the edge of their box.
        let padding: Double
        let margin: Double
        let align: Alignment
    }

    func metrics(for role: Role, in layout: Size) -> Metrics {
        let side = Double(layout.shorterSide)
        let size = size ?? side / (role == .title ? 10 : 18)
        return Metrics(
            size: size, outline: outline ?? (role == .subtitles && box == nil ? size / 16 : 0),
            padding: box == nil ? 0 : size / 5, margin: margin ?? side / 20,
            align: align ?? (role == .title ? .center : .bottom))
    }

    /// libass's styles for the text, from the bottom up, with their place yet to be set.
    ///
    /// A box takes over a style's shadow, as its colour and its padding. So it gets a style of its
    /// own, whose letters are clear.
    func layers(with metrics: Metrics, font: Font) -> [Script.Style] {
        var letters = ASS_Style()
        letters.FontSize = metrics.size
        (letters.ScaleX, letters.ScaleY) = (1, 1)
        (letters.Bold, letters.Italic) = (bold ? 1 : 0, italic ? 1 : 0)
        (letters.PrimaryColour, letters.SecondaryColour) = (color.libass, color.libass)
        letters.BorderStyle = 1
        letters.Outline = metrics.outline
        letters.OutlineColour = outlineColor.libass
        (letters.Shadow, letters.BackColour) = (shadow, shadowColor.libass)
        // This lets the text itself say whether it runs from the right.
        letters.Encoding = -1
        let top = Script.Style(name: "Letters", font: font.name, values: letters)
        guard let box else { return [top] }
        var backing = letters
        let clear = Color.transparent.libass
        (backing.PrimaryColour, backing.SecondaryColour) = (clear, clear)
        backing.OutlineColour = clear
        backing.BorderStyle = 4
        (backing.Shadow, backing.BackColour) = (metrics.padding, box.libass)
        return [Script.Style(name: "Box", font: font.name, values: backing), top]
    }
}

extension Color {
    /// Red, green, blue and transparency, from the highest byte down.
    var libass: UInt32 { UInt32(bytes.bigEndian) ^ 0xFF }
}

extension Alignment {
    /// The one whose `anchor` is nearest to this.
    init(anchor: SIMD2<Double>) {
        let steps = SIMD2<Int>(anchor * 2, rounding: .toNearestOrEven)
        self = Self.allCases[(2 - steps.y) * 3 + steps.x]
    }

    /// The point of the frame, and of the text, that it aligns, as fractions from the top left.
    var anchor: SIMD2<Double> { SIMD2(Double(index % 3), Double(2 - index / 3)) / 2 }

    var libass: Int32 {
        [VALIGN_SUB, VALIGN_CENTER, VALIGN_TOP][index / 3]
            | [HALIGN_LEFT, HALIGN_CENTER, HALIGN_RIGHT][index % 3]
    }

    private var index: Int { Self.allCases.firstIndex(of: self) ?? 0 }
}
