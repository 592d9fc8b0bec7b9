import CHalationASS
import FoundationEssentials
import Glibc
import HalationCore
import HalationMedia

/// A title or a file of subtitles, ready to be drawn.
package final class TextTrack {
    private let handle: UnsafeMutablePointer<ASS_Track>
    private let typesetter: Typesetter
    private let canvas: TextCanvas
    private let pool = FramePool(capacity: 2)
    private var latest: (stencils: [Stencil], frame: SourceFrame?) = ([], nil)

    private init(_ typesetter: Typesetter, canvas: TextCanvas, script: [UInt8]? = nil) throws {
        guard let handle = typesetter.makeTrack(from: script) else {
            throw HalationError(.syntax, "it has no subtitles in the form of ASS")
        }
        self.handle = handle
        self.typesetter = typesetter
        self.canvas = canvas
    }

    /// A title, which shows at time 0.
    package convenience init(title: String, style: TextStyle, font: Font, canvas: TextCanvas) throws
    {
        try self.init(.shared(for: canvas, font: font), canvas: canvas)
        let styles = try add(style.layers(for: .title, in: canvas.layout), in: font)
        try add(Markup.escaping(title), start: 0, duration: 1, styles: styles)
    }

    /// Subtitles. Those of an ASS file keep their own styles.
    package convenience init(
        _ file: SubtitleFile, style: TextStyle, font: Font, canvas: TextCanvas
    ) throws {
        guard let header = file.header else {
            try self.init(.shared(for: canvas, font: font), canvas: canvas)
            let styles = try add(style.layers(for: .subtitles, in: canvas.layout), in: font)
            for cue in file.cues {
                let markup = Markup.showingBraces(in: cue.markup)
                try add(markup, start: cue.start, duration: cue.duration, styles: styles)
            }
            return
        }
        // The file may carry fonts, which must not turn up in other text.
        try self.init(Typesetter(canvas, fontFile: font.file), canvas: canvas, script: header)
        // libav and libass each number the events that they read from 0.
        ass_set_check_readorder(handle, 0)
        for cue in file.cues {
            var event = Array(cue.event.utf8CString)
            let count = Int32(clamping: event.count - 1)
            ass_process_chunk(handle, &event, count, Int64(cue.start), Int64(cue.duration))
        }
        guard !events.isEmpty else {
            throw HalationError(.syntax, "it has no subtitles in the form of ASS")
        }
    }

    deinit {
        ass_free_track(handle)
    }

    /// What shows at a time, if anything. While that stays the same, so does the frame.
    package func frame(at time: Time) throws -> SourceFrame? {
        let stencils = typesetter.stencils(of: handle, atMillisecond: (time * 1_000).rounded)
        if stencils != latest.stencils {
            latest = (stencils, try SourceFrame(painting: stencils, on: canvas.size, pool: pool))
        }
        return latest.frame
    }

    /// The markup of each event, with the name of its style's font.
    var events: [(markup: String, font: String)] {
        let track = handle.pointee
        let styles = UnsafeBufferPointer(start: track.styles, count: Int(track.n_styles))
        return UnsafeBufferPointer(start: track.events, count: Int(track.n_events)).map { event in
            let font = styles.dropFirst(Int(max(event.Style, 0))).first?.FontName
            return (String(libav: event.Text) ?? "", String(libav: font) ?? Font.defaultName)
        }
    }

    /// Sets the track up for text in these styles, and returns their numbers.
    private func add(_ styles: [ASS_Style], in font: Font) throws -> [Int32] {
        handle.pointee.PlayResX = Int32(canvas.layout.width)
        handle.pointee.PlayResY = Int32(canvas.layout.height)
        handle.pointee.ScaledBorderAndShadow = 1
        handle.pointee.Kerning = 1
        ass_track_set_feature(handle, ASS_FEATURE_BIDI_BRACKETS, 1)
        ass_track_set_feature(handle, ASS_FEATURE_WRAP_UNICODE, 1)
        return try styles.map { style in
            let index = try ass_alloc_style(handle).check(.outOfMemory, "make a style")
            let target = handle.pointee.styles + Int(index)
            target.pointee = style
            target.pointee.Name = try allocated(strdup("Layer \(index)"))
            target.pointee.FontName = try allocated(strdup(font.name))
            return index
        }
    }

    private func add(_ markup: String, start: Int, duration: Int, styles: [Int32]) throws {
        let text = Markup.allowingBreaks(in: markup)
        for style in styles {
            let index = try ass_alloc_event(handle).check(.outOfMemory, "make a cue")
            let event = handle.pointee.events + Int(index)
            (event.pointee.Start, event.pointee.Duration) = (Int64(start), Int64(duration))
            (event.pointee.Style, event.pointee.Layer) = (style, style)
            event.pointee.ReadOrder = index
            event.pointee.Text = try allocated(strdup(text))
        }
    }
}
