import HalationTestbed
import HalationText

/// Draws text for tests, in white DejaVu Sans Mono with lines of 20 pixels and no outline.
struct Sheet {
    var size = Size(320, 180)
    var pixelScale = 1
    var style = TextStyle()

    /// The font has an em of 2,048 units, in which a line is 2,384 high and each character is
    /// 1,233 wide.
    static let advance = 1_233.0 / 2_384

    init(_ change: (inout TextStyle) -> Void = { _ in }) {
        (style.font, style.size, style.outline) = ("DejaVu Sans Mono", 20, 0)
        change(&style)
    }

    private var canvas: TextCanvas {
        TextCanvas(size: Size(size.sides &* pixelScale), pixelScale: Double(pixelScale))
    }

    func title(_ text: String) throws -> SourceFrame {
        let font = try Font(style.font, in: .currentDirectory())
        let track = try TextTrack(title: text, style: style, font: font, canvas: canvas)
        return try #require(try track.frame(at: 0))
    }

    func track(_ name: String, bytes: [UInt8]) throws -> TextTrack {
        let workspace = try Workspace()
        try workspace.write(name, bytes: bytes)
        return try TextTrack(
            SubtitleFile(workspace[name]), style: style,
            font: Font(style.font, in: workspace.folder), canvas: canvas)
    }

    /// What a file shows after half a second.
    func subtitles(_ name: String, _ text: String) throws -> SourceFrame {
        try #require(try track(name, bytes: Array(text.utf8)).frame(at: 0.5))
    }

    func srt(_ cue: String) throws -> SourceFrame {
        try subtitles("in.srt", "1\n00:00:00,000 --> 00:00:01,000\n\(cue)\n")
    }

    func vtt(_ cue: String, settings: String = "", head: String = "") throws -> SourceFrame {
        try subtitles(
            "in.vtt", "WEBVTT\n\n\(head)\n\n00:00.000 --> 00:01.000 \(settings)\n\(cue)\n")
    }

    /// An event in green letters at the bottom, in a script whose pixels are half as wide as high.
    func ass(_ event: String) throws -> SourceFrame {
        try subtitles(
            "in.ass",
            """
            [Script Info]
            ScriptType: v4.00+
            PlayResX: \(size.width * 2)
            PlayResY: \(size.height)

            [V4+ Styles]
            Format: Name,\u{A0}Fontname, Fontsize, PrimaryColour, Alignment, \
            ScaleX, ScaleY, MarginL, MarginR
            Style: Plain,DejaVu Sans Mono,\(style.size ?? 0),&H0000FF00,2,100,100,20,20

            [Events]
            Format: Layer, Start, End, Style, Text
            Dialogue: 0,0:00:00.00,0:00:01:00,Plain,\(event)
            """)
    }
}

extension SourceFrame {
    /// Where the ink lies on the canvas.
    var inked: (origin: SIMD2<Int>, size: Size) {
        ((shape.patch?.origin ?? .zero) &+ 1, Size(frame.format.size.sides &- 2))
    }

    /// Each pixel that is not clear, by its place on the canvas.
    var ink: [SIMD2<Int>: RGBA] {
        let origin = shape.patch?.origin ?? .zero
        return frame.format.size.places.reduce(into: [:]) { ink, place in
            let pixel = frame[place.x, place.y]
            if pixel.w > 0 { ink[origin &+ SIMD2(place.x, place.y)] = pixel }
        }
    }

    /// How many pixels its ink would fill.
    var inkArea: Double { ink.values.reduce(0) { $0 + $1.w } }
}
