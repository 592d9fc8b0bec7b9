import CHalationASS
import FoundationEssentials
import HalationCore

/// A font whose glyphs have colours of their own, which libass cannot draw. HarfBuzz finds the
/// glyphs of a sequence, and FreeType draws them. The lock lets one thread at them at a time, which
/// makes it `Sendable`.
final class ColorFont: @unchecked Sendable {
    private struct Key: Hashable {
        let path: String
        let stamp: FileStamp?
    }

    private let library: FT_Library
    private let face: FT_Face
    private let shaper: OpaquePointer?
    private let lock = Guarded(())
    private let glyphs = Memo<String, ColorGlyph?>(capacity: 256)

    private static let recent = Memo<Key, ColorFont?>(capacity: 8)
    /// The pixels to the em at which a font of shapes is drawn. One of bitmaps has its own.
    private static let scalableSize: FT_UInt = 256
    /// No emoji is larger, in pixels.
    private static let sideLimit = 4_096

    /// The first font in a file, or nil if FreeType cannot read it.
    static func shared(at path: String) -> ColorFont? {
        recent.value(for: Key(path: path, stamp: FileStamp(URL(filePath: path)))) {
            ColorFont(path: path)
        }
    }

    private init?(path: String) {
        var (library, face): (FT_Library?, FT_Face?)
        guard FT_Init_FreeType(&library) == 0, let library else { return nil }
        guard FT_New_Face(library, path.systemPath, 0, &face) == 0, let face else {
            FT_Done_FreeType(library)
            return nil
        }
        (self.library, self.face) = (library, face)
        let strikes = UnsafeBufferPointer(
            start: face.pointee.available_sizes, count: Int(face.pointee.num_fixed_sizes))
        if let largest = strikes.indices.max(by: { strikes[$0].y_ppem < strikes[$1].y_ppem }) {
            FT_Select_Size(face, FT_Int(largest))
        } else {
            FT_Set_Pixel_Sizes(face, 0, Self.scalableSize)
        }
        let file = hb_blob_create_from_file(path.systemPath)
        let tables = hb_face_create(file, 0)
        shaper = hb_font_create(tables)
        hb_face_destroy(tables)
        hb_blob_destroy(file)
        let size = Int32(face.pointee.size.pointee.metrics.y_ppem)
        hb_font_set_scale(shaper, size, size)
    }

    deinit {
        hb_font_destroy(shaper)
        FT_Done_FreeType(library)
    }

    /// The picture of one emoji, or nil if the font lacks any of it.
    func glyph(for character: Character) -> ColorGlyph? {
        glyphs.value(for: String(character)) { lock.withLock { _ in draw(String(character)) } }
    }

    private func draw(_ text: String) -> ColorGlyph? {
        // A sequence that is newer than the font comes out as its members, side by side.
        let parts = shape(text)
        var line = hb_font_extents_t()
        hb_font_get_h_extents(shaper, &line)
        let size = Size(
            width: parts.reduce(0) { $0 + Int($1.position.x_advance) },
            height: Int(line.ascender) - Int(line.descender))
        guard all(size.sides .> 0), all(size.sides .<= Self.sideLimit) else { return nil }
        var bitmap = ColorBitmap(size: size)
        var pen = SIMD2(0, Int(line.ascender))
        for (glyph, position) in parts {
            guard glyph != 0, let slot = halation_color_glyph(face, glyph)?.pointee
            else { return nil }
            let offset = SIMD2(
                Int(position.x_offset) + Int(slot.bitmap_left),
                -Int(position.y_offset) - Int(slot.bitmap_top))
            bitmap.lay(slot.bitmap, at: pen &+ offset)
            pen.x += Int(position.x_advance)
        }
        return ColorGlyph(bitmap, descent: -Int(line.descender))
    }

    private func shape(_ text: String) -> [(glyph: UInt32, position: hb_glyph_position_t)] {
        let buffer = hb_buffer_create()
        defer { hb_buffer_destroy(buffer) }
        hb_buffer_add_utf8(buffer, text, -1, 0, -1)
        hb_buffer_set_direction(buffer, HB_DIRECTION_LTR)
        hb_buffer_set_flags(buffer, HB_BUFFER_FLAG_REMOVE_DEFAULT_IGNORABLES)
        hb_shape(shaper, buffer, nil, 0)
        let count = Int(hb_buffer_get_length(buffer))
        let glyphs = UnsafeBufferPointer(
            start: hb_buffer_get_glyph_infos(buffer, nil), count: count)
        let positions = UnsafeBufferPointer(
            start: hb_buffer_get_glyph_positions(buffer, nil), count: count)
        return zip(glyphs, positions).map { ($0.codepoint, $1) }
    }
}

extension ColorBitmap {
    /// Lays one of FreeType's bitmaps on top, which is premultiplied BGRA from the top row down.
    fileprivate mutating func lay(_ source: FT_Bitmap, at corner: SIMD2<Int>) {
        guard let bytes = source.buffer else { return }
        for y in 0..<Int(source.rows) {
            for x in 0..<Int(source.width) {
                let pixel = bytes + y * Int(source.pitch) + 4 * x
                let above = SIMD4<Float>(SIMD4(pixel[2], pixel[1], pixel[0], pixel[3])) / 255
                let place = corner &+ SIMD2(x, y)
                self[place] = above + self[place] * (1 - above.w)
            }
        }
    }
}
