import CHalationASS
import Glibc
import HalationCore
import HalationMedia

/// The styles and the events that libass draws, which it calls a track.
final class Script {
    struct Style {
        var name: String
        var font: String
        /// All but those two names.
        var values: ASS_Style
    }

    struct Event {
        var markup: String
        /// In milliseconds.
        var times: Range<Int>
        /// Its style's number.
        var style: Int
        /// Left and right. Zero means that of the style.
        var margins = SIMD2<Int32>.zero
        /// Whether it moves across the frame, as a banner or a roll does.
        var scrolls = false
    }

    let typesetter: Typesetter
    private let handle: UnsafeMutablePointer<ASS_Track>

    /// An empty script that counts in the pixels of this size.
    init(_ typesetter: Typesetter, size: Size) throws {
        self.typesetter = typesetter
        handle = try allocated(typesetter.makeTrack(from: nil))
        self.size = size
        handle.pointee.ScaledBorderAndShadow = 1
        handle.pointee.Kerning = 1
        ass_track_set_feature(handle, ASS_FEATURE_BIDI_BRACKETS, 1)
        ass_track_set_feature(handle, ASS_FEATURE_WRAP_UNICODE, 1)
    }

    /// The script of an ASS file, or nil if it has no events.
    init?(_ typesetter: Typesetter, text: String) {
        guard let handle = typesetter.makeTrack(from: text) else { return nil }
        self.typesetter = typesetter
        self.handle = handle
        guard !events.isEmpty else { return nil }
        // libass settles a size that the file leaves out when it first draws.
        _ = stencils(atMillisecond: Int(Int32.min))
    }

    deinit {
        ass_free_track(handle)
    }

    /// The frame, in the script's own pixels.
    var size: Size {
        get { Size(width: Int(handle.pointee.PlayResX), height: Int(handle.pointee.PlayResY)) }
        set {
            handle.pointee.PlayResX = Int32(clamping: newValue.width)
            handle.pointee.PlayResY = Int32(clamping: newValue.height)
        }
    }

    var usesKerning: Bool {
        get { handle.pointee.Kerning != 0 }
        set { handle.pointee.Kerning = newValue ? 1 : 0 }
    }

    /// Whether libass wraps its lines, which it does in every `WrapStyle` but the third.
    var wraps: Bool { handle.pointee.WrapStyle != 2 }

    var styles: [Style] {
        UnsafeBufferPointer(start: handle.pointee.styles, count: Int(handle.pointee.n_styles)).map {
            Style(
                name: String(libav: $0.Name) ?? "",
                font: String(libav: $0.FontName) ?? Font.defaultName, values: $0)
        }
    }

    private var events: UnsafeMutableBufferPointer<ASS_Event> {
        UnsafeMutableBufferPointer(
            start: handle.pointee.events, count: Int(handle.pointee.n_events))
    }

    var eventCount: Int { events.count }

    func times(ofEvent index: Int) -> Range<Int> {
        let start = Int(events[index].Start)
        return start..<start + max(Int(events[index].Duration), 0)
    }

    func event(_ index: Int) -> Event {
        let event = events[index]
        let effect = String(libav: event.Effect) ?? ""
        return Event(
            markup: String(libav: event.Text) ?? "", times: times(ofEvent: index),
            style: Int(event.Style), margins: SIMD2(event.MarginL, event.MarginR),
            scrolls: effect.hasPrefix("Banner;") || effect.hasPrefix("Scroll "))
    }

    /// Returns the style's number.
    func add(_ style: Style) throws -> Int {
        let index = Int(try ass_alloc_style(handle).check(.outOfMemory, "make a style"))
        var values = style.values
        values.Name = try allocated(strdup(style.name))
        values.FontName = try allocated(strdup(style.font))
        handle.pointee.styles[index] = values
        return index
    }

    /// Events of one layer make way for each other, and those of a higher one lie on top.
    func add(_ event: Event, layer: Int = 0) throws {
        let index = Int(try ass_alloc_event(handle).check(.outOfMemory, "make a cue"))
        let target = handle.pointee.events + index
        target.pointee.Start = Int64(event.times.lowerBound)
        target.pointee.Duration = Int64(event.times.count)
        (target.pointee.Style, target.pointee.Layer) = (Int32(event.style), Int32(layer))
        (target.pointee.MarginL, target.pointee.MarginR) = (event.margins.x, event.margins.y)
        target.pointee.ReadOrder = Int32(index)
        try setMarkup(event.markup, ofEvent: index)
    }

    func setMarkup(_ markup: String, ofEvent index: Int) throws {
        let text = try allocated(strdup(markup))
        free(events[index].Text)
        events[index].Text = text
    }

    func removeEvents() {
        ass_flush_events(handle)
    }

    /// What it shows at a time, from the bottom up.
    func stencils(atMillisecond time: Int) -> [Stencil] {
        typesetter.images(
            of: handle, atMillisecond: time, on: typesetter.canvas, read: Stencil.init)
    }

    /// The size of the lowest image that it shows at time 0, on a canvas other than its own.
    func sizeOfLowestImage(on canvas: TextCanvas) -> Size? {
        typesetter.images(of: handle, atMillisecond: 0, on: canvas) {
            Size(width: Int($0.w), height: Int($0.h))
        }.first
    }
}
