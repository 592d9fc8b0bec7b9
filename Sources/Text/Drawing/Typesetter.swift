import CHalationASS
import FoundationEssentials
import HalationCore
import HalationMedia

/// libass, set up with its fonts to draw on one canvas. The lock lets one thread in at a time,
/// which makes it `Sendable`.
final class Typesetter: @unchecked Sendable {
    private struct Key: Hashable {
        let canvas: TextCanvas
        let file: URL?
        let stamp: FileStamp?
    }

    private final class Library {
        let handle: OpaquePointer

        init() throws {
            handle = try allocated(ass_library_init())
        }

        deinit {
            ass_library_done(handle)
        }
    }

    let canvas: TextCanvas
    private let library: Library
    private let renderer: OpaquePointer
    private let lock = Guarded(())

    /// Setting up reads the list of all the system's fonts, which takes far longer than a title.
    private static let recent = Memo<Key, Typesetter>(capacity: 8)
    private static let bitmapCacheMegabytes: Int32 = 32

    /// One that all text on such a canvas shares, unless it brings another font file.
    static func shared(for canvas: TextCanvas, font: Font) throws -> Typesetter {
        try recent.value(for: Key(canvas: canvas, file: font.file, stamp: font.stamp)) {
            try Typesetter(canvas, fontFile: font.file)
        }
    }

    init(_ canvas: TextCanvas, fontFile: URL? = nil) throws {
        self.canvas = canvas
        library = try Library()
        // Without a callback libass prints for itself.
        ass_set_message_cb(library.handle, { _, _, _, _ in }, nil)
        ass_set_extract_fonts(library.handle, 1)
        if let fontFile {
            let data = try InputFile(fontFile).wholeContents()
            data.withUnsafeBytes { [library] bytes in
                let start = bytes.assumingMemoryBound(to: CChar.self).baseAddress
                ass_add_font(library.handle, "font", start, Int32(clamping: bytes.count))
            }
        }
        renderer = try allocated(ass_renderer_init(library.handle))
        ass_set_pixel_aspect(renderer, 1)
        ass_set_cache_limits(renderer, 0, Self.bitmapCacheMegabytes)
        let provider = Int32(ASS_FONTPROVIDER_AUTODETECT.rawValue)
        ass_set_fonts(renderer, nil, Font.defaultName, provider, nil, 1)
    }

    deinit {
        ass_renderer_done(renderer)
    }

    /// A track with no cues, or the one that the text of an ASS file holds. The caller frees it.
    func makeTrack(from script: String?) -> UnsafeMutablePointer<ASS_Track>? {
        lock.withLock { _ in
            guard let script else { return ass_new_track(library.handle) }
            var text = Array(script.utf8CString)
            return ass_read_memory(library.handle, &text, script.utf8.count, nil)
        }
    }

    /// What `read` makes of each image that one of its tracks shows at a time, from the bottom up.
    func images<Image>(
        of track: UnsafeMutablePointer<ASS_Track>, atMillisecond time: Int, on canvas: TextCanvas,
        read: (ASS_Image) -> Image?
    ) -> [Image] {
        lock.withLock { _ in
            ass_set_frame_size(renderer, Int32(canvas.size.width), Int32(canvas.size.height))
            ass_set_storage_size(renderer, Int32(canvas.layout.width), Int32(canvas.layout.height))
            halation_forget_stacking(track)
            guard let first = ass_render_frame(renderer, track, Int64(time), nil) else { return [] }
            return sequence(first: first.pointee) { $0.next?.pointee }.compactMap(read)
        }
    }
}
