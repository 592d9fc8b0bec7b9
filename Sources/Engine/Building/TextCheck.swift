import FoundationEssentials
import HalationText

extension Composition {
    /// Finds the faults of titles and subtitles before any rendering. What is only missing becomes
    /// a warning, and font files become inputs.
    mutating func checkText(in group: ThreadGroup) throws {
        var check = TextCheck(canvas: TextCanvas(size: size, pixelScale: pixelScale))
        for (film, pixelScale) in pixelScales {
            check.fileName = film.fileName
            check.pixelScale = pixelScale
            for placed in film.clips {
                try group.checkCancellation()
                try check.add(placed)
            }
        }
        warnings += check.warnings
        inputs += check.fonts.values.compactMap(\.file)
    }
}

/// Reads each font and each subtitle file once, however many clips name it.
private struct TextCheck {
    struct FontName: Hashable {
        let name: String?
        let folder: URL
    }

    let canvas: TextCanvas
    /// Those of the film whose clips are being added.
    var fileName: String?
    var pixelScale = 1.0
    var warnings: [HalationError] = []
    var fonts: [FontName: Font] = [:]
    /// The fonts and the encodings that each file has been checked with.
    var files: [URL: Set<[String?]>] = [:]

    mutating func add(_ placed: PlacedClip) throws {
        switch placed.picture?.source?.content {
        case .title(let text, let look):
            try checkSize(of: placed)
            let font = try font(look, of: placed)
            warn(font.warning(ifUnableToDraw: text), at: "\(placed.place).text")
        case .subtitles(let url, _, let look):
            try checkSize(of: placed)
            let use = [look.style.font, look.style.encoding]
            guard files[url, default: []].insert(use).inserted else { return }
            let (font, place) = (try font(look, of: placed), "\(placed.place).source")
            let found = try reading(place) {
                try locating(file: url.displayPath) {
                    try SubtitleFile(url).check(in: look.style, font: font, canvas: canvas)
                }
            }
            for warning in found {
                warn(warning, at: place)
            }
        default:
            break
        }
    }

    private func checkSize(of placed: PlacedClip) throws {
        for (key, length) in [
            ("size", placed.clip.style.size), ("outline", placed.clip.style.outline),
        ] {
            guard let drawn = length.map({ $0 * pixelScale }), drawn > Limits.textSize
            else { continue }
            throw HalationError(
                .limitExceeded,
                "it comes to \(drawn.formatted(upTo: 0)) pixels, and the limit is "
                    + "\(Int(Limits.textSize)). Use \"scale\" for larger letters.",
                file: fileName, place: "\(placed.place).style.\(key)")
        }
    }

    private mutating func font(
        _ look: PictureSource.Typography, of placed: PlacedClip
    ) throws -> Font {
        let name = FontName(name: look.style.font, folder: look.folder)
        let place = "\(placed.place).style.font"
        if let known = fonts[name] { return known }
        let font = try reading(place) { try Font(name.name, in: name.folder) }
        fonts[name] = font
        warn(font.warning, at: place)
        return font
    }

    private mutating func warn(_ warning: HalationError?, at place: String) {
        // Every title of a film may lack its letters, and a few say enough.
        guard let warning, warnings.count < 20 else { return }
        warnings.append(warning.located(file: fileName, place: place))
    }

    /// Puts the place in the timeline before an error about the file that is named there.
    private func reading<Value>(_ place: String, _ read: () throws -> Value) throws -> Value {
        try locating(file: fileName, place: place) { try naming(read) }
    }
}
