import HalationCore

/// A title or a file of subtitles, ready to be drawn.
package final class TextTrack {
    private let setter: any TextSetter
    private let canvas: TextCanvas
    private let pool = FramePool(capacity: 2)
    private var latest: (stencils: [Stencil], frame: SourceFrame?) = ([], nil)

    /// A title, which shows at time 0.
    package init(title: String, style: TextStyle, font: Font, canvas: TextCanvas) throws {
        let cue = Cue(times: 0..<1) { Markup(title: title) }
        setter = try CueSetter([cue], as: .title, style: style, font: font, canvas: canvas)
        self.canvas = canvas
    }

    /// Subtitles. Those of an ASS file keep their own styles.
    package init(_ file: SubtitleFile, style: TextStyle, font: Font, canvas: TextCanvas) throws {
        self.canvas = canvas
        switch try file.contents(in: style, font: font, canvas: canvas) {
        case .cues(let cues, let style):
            setter = try CueSetter(cues, as: .subtitles, style: style, font: font, canvas: canvas)
        case .script(let script, _):
            setter = try EventSetter(script, font: font)
        }
    }

    /// What shows at a time, if anything. While that stays the same, so does the frame.
    package func frame(at time: Time) throws -> SourceFrame? {
        let time = (time * 1_000).rounded
        let stencils = try setter.script(atMillisecond: time).stencils(atMillisecond: time)
        if stencils != latest.stencils {
            let colored = setter.emoji.coloring(stencils, at: time)
            latest = (stencils, try SourceFrame(painting: colored, on: canvas.size, pool: pool))
        }
        return latest.frame
    }
}
