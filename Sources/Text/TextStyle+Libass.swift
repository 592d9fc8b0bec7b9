import CHalationASS
import HalationCore

extension TextStyle {
    /// Whether text is a title or subtitles, which have other defaults.
    enum Role { case title, subtitles }

    /// libass's styles for the text, from the bottom up, with their names yet to be set.
    ///
    /// A box takes over a style's shadow, as its colour and its padding. So it gets a style of its
    /// own, whose letters are clear.
    func layers(for role: Role, in layout: Size) -> [ASS_Style] {
        let side = Double(layout.shorterSide)
        let size = size ?? side / (role == .title ? 10 : 18)
        let padding = box == nil ? 0 : size / 5
        let margin = Int32(((margin ?? side / 20) + padding).rounded())
        var letters = ASS_Style()
        letters.FontSize = size
        (letters.ScaleX, letters.ScaleY) = (1, 1)
        (letters.Bold, letters.Italic) = (bold ? 1 : 0, italic ? 1 : 0)
        (letters.PrimaryColour, letters.SecondaryColour) = (color.libass, color.libass)
        letters.BorderStyle = 1
        letters.Outline = outline ?? (role == .subtitles && box == nil ? size / 16 : 0)
        letters.OutlineColour = outlineColor.libass
        (letters.Shadow, letters.BackColour) = (shadow, shadowColor.libass)
        letters.Alignment = (align ?? (role == .title ? .center : .bottom)).libass
        (letters.MarginL, letters.MarginR, letters.MarginV) = (margin, margin, margin)
        // This lets the text itself say whether it runs from the right.
        letters.Encoding = -1
        guard let box else { return [letters] }
        var backing = letters
        let clear = Color.transparent.libass
        (backing.PrimaryColour, backing.SecondaryColour) = (clear, clear)
        backing.OutlineColour = clear
        backing.BorderStyle = 4
        (backing.Shadow, backing.BackColour) = (padding, box.libass)
        return [backing, letters]
    }
}

extension Color {
    /// Red, green, blue and transparency, from the highest byte down.
    fileprivate var libass: UInt32 {
        (0..<4).reduce(0) { bytes, index in
            let value = (components[index].clamped(to: 0...1) * 255).rounded()
            return bytes << 8 | UInt32(UInt8(exactly: value) ?? 0)
        } ^ 0xFF
    }
}

extension Alignment {
    fileprivate var libass: Int32 {
        let index = Self.allCases.firstIndex(of: self) ?? 0
        return [VALIGN_SUB, VALIGN_CENTER, VALIGN_TOP][index / 3]
            | [HALIGN_LEFT, HALIGN_CENTER, HALIGN_RIGHT][index % 3]
    }
}
