import CHalationLibav
import HalationCore

/// A chain of libavfilter's filters, with one input and one output.
final class FilterGraph {
    private var handle: UnsafeMutablePointer<AVFilterGraph>?
    private var source: UnsafeMutablePointer<AVFilterContext>?
    private var sink: UnsafeMutablePointer<AVFilterContext>?

    /// A graph for frames like `model`, whose timestamps count ticks of `timeBase`.
    ///
    /// `filters` is in FFmpeg's syntax, and so must never hold text that a user wrote.
    init(_ filters: String, for model: CodecFrame, timeBase: Rational, threads: Int = 1) throws {
        LibavLog.install()
        let frame = model.handle.pointee
        let clock = "time_base=\(timeBase.libav.num)/\(timeBase.libav.den)"
        var layout = [CChar](repeating: 0, count: 128)
        av_channel_layout_describe(&model.handle.pointee.ch_layout, &layout, layout.count)
        let sound =
            "sample_rate=\(frame.sample_rate):sample_fmt=\(frame.format):"
            + "channel_layout=\(String(terminated: layout))"
        let picture = "video_size=\(model.size):pix_fmt=\(frame.format):pixel_aspect=1"
        let text =
            frame.width > 0
            ? "buffer@in=\(clock):\(picture),\(filters),buffersink@out"
            : "abuffer@in=\(clock):\(sound),\(filters),abuffersink@out"
        handle = try allocated(avfilter_graph_alloc())
        handle?.pointee.nb_threads = Int32(threads)
        let action = "set up \(filters)"
        try attempt(.unsupportedMedia, action) {
            avfilter_graph_parse_ptr(handle, text, nil, nil, nil)
        }
        let prefix = frame.width > 0 ? "" : "a"
        source = try allocated(avfilter_graph_get_filter(handle, "\(prefix)buffer@in"))
        sink = try allocated(avfilter_graph_get_filter(handle, "\(prefix)buffersink@out"))
        try halation_describe_source(source, model.handle).check(.unsupportedMedia, action)
        try attempt(.unsupportedMedia, action) { avfilter_graph_config(handle, nil) }
    }

    deinit {
        avfilter_graph_free(&handle)
    }

    /// Takes a frame, or nil after the last, and returns the frames that this completes.
    func filter(_ frame: CodecFrame?) throws -> [CodecFrame] {
        try av_buffersrc_write_frame(source, frame?.handle).check(.unsupportedMedia, "filter it")
        var results: [CodecFrame] = []
        while true {
            let result = try CodecFrame()
            let status = av_buffersink_get_frame(sink, result.handle)
            if status == HALATION_AGAIN || status == HALATION_END { return results }
            try status.check(.unsupportedMedia, "filter it")
            results.append(result)
        }
    }
}
