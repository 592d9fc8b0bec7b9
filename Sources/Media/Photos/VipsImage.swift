import CHalationLibav
import CHalationVips
import HalationCore

/// A picture as libvips holds it: a recipe, of which nothing is decoded until its pixels are read.
final class VipsImage {
    /// The values of libvips's `VipsInterpretation` that need steps of their own.
    enum Model: Int32 {
        case gray = 1
        case cmyk = 15
        case gray16 = 26
    }

    private let vips: HalationVips
    private let handle: UnsafeMutableRawPointer

    /// It holds only the addresses of functions, and never changes.
    private nonisolated(unsafe) static let library = Result<HalationVips, any Error> {
        var vips = HalationVips()
        if let fault = String(libav: halation_load_vips(&vips)) {
            throw HalationError(
                .unsupportedMedia, "photographs need libvips, which is Debian's libvips42: \(fault)"
            )
        }
        _ = vips.g_log_set_default_handler({ _, _, _, _ in }, nil)
        // libvips calls `setenv` as it starts. A process's first such call frees nothing, but it
        // could lose a variable that is set at the same moment.
        LibavLog.install()
        guard vips.vips_init("halation") == 0 else { throw failure(of: vips) }
        // It would keep decoded pictures, and their files open.
        vips.vips_cache_set_max(0)
        return vips
    }

    /// Reads a file's header with one of libvips's loaders. That is given only the open file, and
    /// so has no folder in which to find any other.
    convenience init(_ file: InputFile, loader: String, options: [String: String]) throws {
        let vips = try Self.library.get()
        guard let source = vips.vips_source_new_from_descriptor(file.descriptor) else {
            throw Self.failure(of: vips)
        }
        defer { vips.g_object_unref(source) }
        try self.init(vips, "\(loader)_source", inputs: ["source": source], options: options)
    }

    private init(
        _ vips: HalationVips, _ name: String, inputs: [String: UnsafeMutableRawPointer],
        options: [String: String]
    ) throws {
        var operation = vips.vips_operation_new(name)
        guard operation != nil else { throw Self.failure(of: vips) }
        defer {
            vips.vips_object_unref_outputs(operation)
            vips.g_object_unref(operation)
        }
        for (key, object) in inputs {
            halation_vips_set(vips, operation, key, object)
        }
        guard
            options.allSatisfy({ vips.vips_object_set_argument_from_string(operation, $0, $1) == 0 }
            ),
            vips.vips_cache_operation_buildp(&operation) == 0,
            let image = halation_vips_result(vips, operation)
        else { throw Self.failure(of: vips) }
        (self.vips, handle) = (vips, image)
    }

    deinit {
        vips.g_object_unref(handle)
    }

    private static func failure(of vips: HalationVips) -> HalationError {
        let text = vips.vips_error_buffer_copy()
        defer { vips.g_free(text) }
        let cause = String(libav: text)?.split(separator: "\n").first ?? "libvips gives no reason"
        return HalationError(.unsupportedMedia, "it cannot be decoded: \(cause)")
    }

    /// What one of libvips's operations makes of it. `input` is that operation's name for it.
    func applying(
        _ operation: String, _ options: [String: String] = [:], input: String = "in"
    ) throws -> VipsImage {
        try VipsImage(vips, operation, inputs: [input: handle], options: options)
    }

    func multiplied(by other: VipsImage) throws -> VipsImage {
        try VipsImage(
            vips, "multiply", inputs: ["left": handle, "right": other.handle], options: [:])
    }

    var size: Size { Size(width: number("width") ?? 0, height: number("height") ?? 0) }
    var model: Model? { Model(rawValue: vips.vips_image_get_interpretation(handle)) }
    var hasAlpha: Bool { vips.vips_image_hasalpha(handle) != 0 }
    /// Whether its samples are anything but bytes.
    var isDeep: Bool { vips.vips_image_get_format(handle) != 0 }

    func has(_ field: String) -> Bool { vips.vips_image_get_typeof(handle, field) != 0 }

    func number(_ field: String) -> Int? {
        var value: Int32 = 0
        return has(field) && vips.vips_image_get_int(handle, field, &value) == 0 ? Int(value) : nil
    }

    func numbers(_ field: String) -> [Int] {
        var (start, count) = (UnsafeMutablePointer<Int32>?.none, Int32(0))
        guard has(field), vips.vips_image_get_array_int(handle, field, &start, &count) == 0 else {
            return []
        }
        return UnsafeBufferPointer(start: start, count: Int(count)).map(Int.init)
    }

    /// Decodes it. Its samples must lie as `packed` says, and they are dealt out to `planar`.
    func frame(packed: AVPixelFormat, planar: AVPixelFormat) throws -> CodecFrame {
        var byteCount = 0
        guard let bytes = vips.vips_image_write_to_memory(handle, &byteCount) else {
            throw Self.failure(of: vips)
        }
        defer { vips.g_free(bytes) }
        let view = try CodecFrame(size: size, pixels: packed, over: bytes, count: byteCount)
        return try PixelConverter().convert(view, to: planar)
    }
}
