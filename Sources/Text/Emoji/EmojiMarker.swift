import HalationCore

/// Puts a silhouette in the place of each emoji, in a colour by which it is known again once libass
/// has drawn it.
struct EmojiMarker {
    private struct Mark {
        let glyph: ColorGlyph
        let degrees: Double
        /// When it shows, in milliseconds. At other times its colour is anybody's.
        let times: Range<Int>
        /// Set in an ASS script. Other text is never cut off.
        let window: ColorGlyph.Window?
    }

    private let font: Font
    private let canvas: Size
    /// The pixels of the canvas that one of an ASS script's takes, across and down.
    private let scriptScale: SIMD2<Double>?
    private var marks: [UInt32: Mark] = [:]
    private var count: UInt32 = 0

    init(font: Font, canvas: Size, scriptScale: SIMD2<Double>? = nil) {
        (self.font, self.canvas, self.scriptScale) = (font, canvas, scriptScale)
    }

    /// The markup with its emoji replaced. `pen` is as it stands at the start.
    mutating func marking(_ markup: Markup, from pen: Pen, during times: Range<Int>) -> Markup {
        var pen = pen
        let clip = markup.commands.last { $0.name == "clip" }
        let pixelAspect = scriptScale.map { $0.x / $0.y } ?? 1
        let pieces = markup.pieces.map { piece -> Markup.Piece in
            pen.follow(piece)
            guard let glyph = piece.letter.flatMap(font.emoji), pen.degrees.isFinite else {
                return piece
            }
            // An odd factor leads through all 24 bits, and far from the colours that people pick.
            count &+= 1
            let color = count &* 0x9E_3779 & 0xFF_FFFF
            marks[color] = Mark(
                glyph: glyph, degrees: pen.degrees, times: times, window: window(clip, pen: pen))
            let argument = Markup.argument(forRGB: color)
            return .emoji(
                "{\\1c\(argument)\\2c\(argument)}"
                    + glyph.drawing(height: pen.size, pixelAspect: pixelAspect)
                    + "{\(pen.colorCommands)}")
        }
        return Markup(pieces: pieces)
    }

    /// Lets go of all that has been marked so far.
    mutating func forget() {
        marks = [:]
    }

    /// The stencils of a time, with each emoji's picture in the place of its silhouette.
    func coloring(_ stencils: [Stencil], at time: Int) -> [Stencil] {
        var (result, rest) = ([Stencil](), stencils[...])
        while let first = rest.first {
            // Karaoke cuts a silhouette in two.
            let parts = Array(rest.prefix { $0.rgb == first.rgb })
            rest = rest.dropFirst(parts.count)
            guard let mark = marks[first.rgb], mark.times.contains(time) else {
                result += parts
                continue
            }
            let picture = mark.glyph.stencil(
                replacing: parts, degrees: mark.degrees, in: mark.window, on: canvas)
            result += [picture].compactMap(\.self)
        }
        return result
    }

    /// The canvas, or what an event's `\clip` to a rectangle leaves of it.
    private func window(_ clip: Command?, pen: Pen) -> ColorGlyph.Window? {
        guard let scriptScale else { return nil }
        var area = PixelArea(of: canvas)
        let numbers = clip?.argument.split { "(,)".contains($0) }.compactMap { Float($0.trimmed) }
        if let numbers, numbers.count == 4, numbers.allSatisfy(\.isFinite) {
            let corners = [numbers[..<2], numbers[2...]].map { corner in
                let point = SIMD2<Double>(SIMD2(corner)) * scriptScale
                return SIMD2<Int>(point.clamped(lowerBound: .zero, upperBound: canvas.vector))
            }
            area = PixelArea(low: corners[0], high: corners[1])
        }
        return ColorGlyph.Window(area: area, lineHeight: pen.scale * pen.size * scriptScale.y)
    }
}
