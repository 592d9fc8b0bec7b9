import CHalationLibav
import FoundationEssentials
import HalationCore

/// The kinds of picture file that libvips reads. They are told by their first bytes, so that a
/// film without any never loads it. libav reads all others, such as EXR, DPX, GIF and APNG.
enum PhotoFormat: String {
    case jpeg, png, webp, tiff, heif, jxl, svg

    private static let heifBrands = ["avif", "heic", "heix", "heim", "heis", "mif1"]

    init?(of file: InputFile) {
        let start = file.bytes(at: 0, count: 16)
        if start.starts(with: [0xFF, 0xD8, 0xFF]) {
            guard !Self.isMotionJPEG(file) else { return nil }
            self = .jpeg
        } else if start.has("PNG\r\n", at: 1) {
            guard Self.chunk("acTL", of: file) == nil else { return nil }
            self = .png
        } else if start.has("RIFF"), start.has("WEBP", at: 8) {
            self = .webp
        } else if ["II*\0", "MM\0*", "II+\0", "MM\0+"].contains(where: { start.has($0) }) {
            self = .tiff
        } else if Self.heifBrands.contains(where: { start.has("ftyp\($0)", at: 4) }) {
            self = .heif
        } else if start.has("JXL ", at: 4) || start.starts(with: [0xFF, 0x0A]) {
            self = .jxl
        } else if Self.isSVG(file) {
            self = .svg
        } else {
            return nil
        }
    }

    /// The names that libav has for it, where it has any.
    var container: String { self == .heif ? rawValue : "\(rawValue)_pipe" }
    var codec: String { self == .jpeg ? "mjpeg" : rawValue }

    /// The primaries and the transfer that a file names by ITU-T H.273, which libvips passes over.
    func colorCodes(of file: InputFile) -> (primaries: Int, transfer: Int)? {
        if self == .png, let codes = Self.chunk("cICP", of: file), codes.count >= 2 {
            return (Int(codes[0]), Int(codes[1]))
        }
        guard self == .heif, let box = MovieBox(file).box("meta")?.box("iprp/ipco/colr", after: 4),
            box.number(at: 0, count: 4) == "nclx".utf8.bigEndian
        else { return nil }
        return (box.number(at: 4, count: 2), box.number(at: 6, count: 2))
    }

    /// The start of a chunk that comes before a PNG's pixels.
    private static func chunk(_ type: String, of file: InputFile) -> [UInt8]? {
        var offset = 8
        while case let bytes = file.bytes(at: offset, count: 16), bytes.count == 16,
            !bytes.has("IDAT", at: 4)
        {
            if bytes.has(type, at: 4) { return Array(bytes.dropFirst(8)) }
            offset += bytes.prefix(4).bigEndian + 12
        }
        return nil
    }

    /// Whether it is one JPEG after another, as webcams record. A photograph may be followed by
    /// its gain map or its depth, but then it has EXIF, XMP or MPF data, in APP1 or APP2.
    private static func isMotionJPEG(_ file: InputFile) -> Bool {
        var (offset, hasMetadata) = (2, false)
        while case let marker = file.bytes(at: offset, count: 4), marker.count == 4,
            marker[0] == 0xFF, marker[1] != 0xDA
        {
            hasMetadata = hasMetadata || marker[1] == 0xE1 || marker[1] == 0xE2
            offset += 2 + marker.suffix(2).bigEndian
        }
        guard !hasMetadata || ["mjpeg", "mjpg"].contains(file.url.pathExtension.lowercased()) else {
            return false
        }
        let scan = file.bytes(at: offset, count: min(file.byteCount, 8 << 20))
        return halation_starts_jpeg(scan, scan.count) != 0
    }

    private static func isSVG(_ file: InputFile) -> Bool {
        if file.url.pathExtension.lowercased() == "svgz",
            file.bytes(at: 0, count: 2) == [0x1F, 0x8B]
        {
            return true
        }
        let text = file.bytes(at: 0, count: 1 << 14).trimmingPrefix("\u{FEFF}".utf8)
        return text.first { $0 > 0x20 } == UInt8(ascii: "<") && text.contains("<svg".utf8)
    }
}
