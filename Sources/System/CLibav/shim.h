// libav, with the macros that Swift cannot import and all that differs between its versions.
#pragma once
#include <errno.h>
#include <libavcodec/avcodec.h>
#include <libavcodec/bsf.h>
#include <libavfilter/avfilter.h>
#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>
#include <libavformat/avformat.h>
#include <libavutil/crc.h>
#include <libavutil/dovi_meta.h>
#include <libavutil/hwcontext.h>
#include <libavutil/hwcontext_vaapi.h>
#include <libavutil/imgutils.h>
#include <libavutil/intfloat.h>
#include <libavutil/mastering_display_metadata.h>
#include <libavutil/opt.h>
#include <libavutil/parseutils.h>
#include <libavutil/pixdesc.h>
#include <libavutil/tx.h>
#include <libswresample/swresample.h>
#include <libswscale/swscale.h>

static const int HALATION_AGAIN = AVERROR(EAGAIN);
static const int HALATION_END = AVERROR_EOF;
static const int64_t HALATION_NO_TIME = AV_NOPTS_VALUE;

/// A stream's side data of one type, if it has at least `size` bytes of it.
static inline const void *halation_stream_side_data(const AVStream *stream,
                                                    enum AVPacketSideDataType type, size_t size) {
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 30, 100)
    const AVPacketSideData *found = av_packet_side_data_get(
        stream->codecpar->coded_side_data, stream->codecpar->nb_coded_side_data, type);
    return found && found->size >= size ? found->data : NULL;
#else
    size_t actual = 0;
    const uint8_t *found = av_stream_get_side_data(stream, type, &actual);
    return actual >= size ? found : NULL;
#endif
}

/// Room for side data that a muxer is to write of a stream, or NULL if there is no memory.
static inline void *halation_new_stream_side_data(AVStream *stream, enum AVPacketSideDataType type,
                                                  size_t size) {
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 30, 100)
    const AVPacketSideData *made = av_packet_side_data_new(
        &stream->codecpar->coded_side_data, &stream->codecpar->nb_coded_side_data, type, size, 0);
    return made ? made->data : NULL;
#else
    return av_stream_new_side_data(stream, type, size);
#endif
}

/// The pixel formats that an encoder takes, ended by AV_PIX_FMT_NONE, or NULL if it takes any.
static inline const enum AVPixelFormat *halation_pixel_formats(const AVCodec *codec) {
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(61, 13, 100)
    const void *formats = NULL;
    avcodec_get_supported_config(NULL, codec, AV_CODEC_CONFIG_PIX_FORMAT, 0, &formats, NULL);
    return formats;
#else
    return codec->pix_fmts;
#endif
}

/// Has NVDEC hand out its own surfaces. From FFmpeg 6 on it would first copy each.
static inline void halation_skip_decoder_copy(AVCodecContext *decoder) {
#ifdef AV_HWACCEL_FLAG_UNSAFE_OUTPUT
    decoder->hwaccel_flags |= AV_HWACCEL_FLAG_UNSAFE_OUTPUT;
#endif
}

/// Whether a frame is two fields from different moments.
static inline int halation_is_interlaced(const AVFrame *frame) {
#if LIBAVUTIL_VERSION_INT >= AV_VERSION_INT(58, 7, 100)
    return frame->flags & AV_FRAME_FLAG_INTERLACED;
#else
    return frame->interlaced_frame;
#endif
}

/// Says of a frame that it is, and which of them is the earlier.
static inline void halation_set_interlaced(AVFrame *frame, int is_top_first) {
#if LIBAVUTIL_VERSION_INT >= AV_VERSION_INT(58, 7, 100)
    frame->flags &= ~AV_FRAME_FLAG_TOP_FIELD_FIRST;
    frame->flags |= AV_FRAME_FLAG_INTERLACED | (is_top_first ? AV_FRAME_FLAG_TOP_FIELD_FIRST : 0);
#endif
#if LIBAVUTIL_VERSION_MAJOR < 59
    frame->interlaced_frame = 1;
    frame->top_field_first = is_top_first;
#endif
}

/// Copies a field to every other line of a frame of twice its height, from line 0 or 1.
static inline void halation_copy_field(const AVFrame *field, AVFrame *frame, int line) {
    uint8_t *planes[4] = {0};
    int strides[4] = {0};
    for (int plane = 0; plane < 4 && frame->data[plane]; plane++) {
        planes[plane] = frame->data[plane] + line * frame->linesize[plane];
        strides[plane] = 2 * frame->linesize[plane];
    }
    av_image_copy(planes, strides, (const uint8_t **)field->data, field->linesize, field->format,
                  field->width, field->height);
}

/// The frame rate in a codec's own headers. Older versions give it as a raw stream's average
/// rate, and newer ones say 25 there.
static inline AVRational halation_coded_rate(const AVStream *stream) {
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 11, 100)
    return stream->codecpar->framerate;
#else
    return stream->avg_frame_rate;
#endif
}

/// Tells a graph's source the matrix and range of frames like `model`. From FFmpeg 7 on, a graph
/// that has to repack frames would otherwise convert them to BT.601.
static inline int halation_describe_source(AVFilterContext *source, const AVFrame *model) {
#if LIBAVFILTER_VERSION_MAJOR >= 10
    AVBufferSrcParameters *parameters = av_buffersrc_parameters_alloc();
    if (!parameters) {
        return AVERROR(ENOMEM);
    }
    parameters->color_space = model->colorspace;
    parameters->color_range = model->color_range;
    const int status = av_buffersrc_parameters_set(source, parameters);
    av_free(parameters);
    return status;
#else
    return 0;
#endif
}

/// Deals a palette's or a packed frame's four bytes a pixel out to the planes of a GBRAP frame.
static inline void halation_split_rgba(const AVFrame *from, AVFrame *to) {
    const int has_palette = from->format == AV_PIX_FMT_PAL8;
    const AVComponentDescriptor *packed =
        av_pix_fmt_desc_get(has_palette ? AV_PIX_FMT_RGB32 : from->format)->comp;
    const AVComponentDescriptor *planar = av_pix_fmt_desc_get(to->format)->comp;
    const int width = from->width;
    for (ptrdiff_t y = 0; y < from->height; y++) {
        const uint8_t *row = from->data[0] + y * from->linesize[0];
        for (int component = 0; component < 4; component++) {
            const int plane = planar[component].plane;
            const uint8_t *values = (has_palette ? from->data[1] : row) + packed[component].offset;
            uint8_t *result = to->data[plane] + y * to->linesize[plane];
            for (int x = 0; x < width; x++) {
                result[x] = values[4 * (has_palette ? row[x] : x)];
            }
        }
    }
}

/// Converts a frame to another's pixel format at the same size. `scaler` is kept between calls.
static inline int halation_convert_frame(void **scaler, const AVFrame *from, AVFrame *to) {
    // libswscale takes these by way of Y'CbCr, and some values come back one too high.
    const int is_packed = av_pix_fmt_count_planes(from->format) == 1 &&
                          av_get_bits_per_pixel(av_pix_fmt_desc_get(from->format)) == 32;
    if (to->format == AV_PIX_FMT_GBRAP && (is_packed || from->format == AV_PIX_FMT_PAL8)) {
        halation_split_rgba(from, to);
        return 0;
    }
    const int flags = SWS_BICUBIC | SWS_ACCURATE_RND | SWS_FULL_CHR_H_INT | SWS_FULL_CHR_H_INP;
    *scaler = sws_getCachedContext(*scaler, from->width, from->height, from->format, to->width,
                                   to->height, to->format, flags, NULL, NULL, NULL);
    if (!*scaler) {
        return AVERROR(ENOSYS);
    }
    return sws_scale(*scaler, (const uint8_t *const *)from->data, from->linesize, 0, from->height,
                     to->data, to->linesize);
}

static inline void halation_free_scaler(void *scaler) {
    sws_freeContext(scaler);
}

/// Writes the frame that a packet wraps as Y4M, from where it lies, unless its rows are padded.
/// The muxer would copy each row to a buffer first. Returns whether it was written.
static inline int halation_write_y4m_frame(AVIOContext *file, const AVPacket *packet) {
    const AVFrame *frame = (const AVFrame *)packet->data;
    int widths[4];
    size_t sizes[4];
    if (av_image_fill_linesizes(widths, frame->format, frame->width) < 0 ||
        memcmp(widths, frame->linesize, sizeof widths) != 0) {
        return 0;
    }
    const ptrdiff_t strides[4] = {widths[0], widths[1], widths[2], widths[3]};
    av_image_fill_plane_sizes(sizes, frame->format, frame->height, strides);
    const size_t most = file->max_packet_size > 0 ? file->max_packet_size : 1 << 20;
    avio_write(file, (const uint8_t *)"FRAME\n", 6);
    file->direct = 1;
    for (int plane = 0; plane < 4; plane++) {
        for (size_t done = 0; done < sizes[plane]; done += most) {
            avio_write(file, frame->data[plane] + done, FFMIN(most, sizes[plane] - done));
        }
    }
    file->direct = 0;
    return 1;
}

/// Resamples a frame, or with none what is left over, into at most `count` packed samples.
static inline int halation_resample(SwrContext *resampler, const AVFrame *from, void *to,
                                    int count) {
    uint8_t *planes[] = {to};
    return swr_convert(resampler, planes, count, from ? (void *)from->extended_data : NULL,
                       from ? from->nb_samples : 0);
}

/// The largest magnitude among some floats, or one that is no number. Magnitudes are in the order
/// of their bits. Unoptimised Swift is too slow for this.
static inline float halation_peak(const float *values, long count) {
    int32_t highest = 0;
    for (long index = 0; index < count; index++) {
        const int32_t bits = (int32_t)(av_float2int(values[index]) & 0x7FFFFFFF);
        highest = FFMAX(highest, bits);
    }
    return av_int2float(highest);
}

/// Counts a row of deep pixels by the largest of their red, green and blue, in 4,096 bins.
/// `rows` are Y'CbCr of BT.2020 in limited range, or else R'G'B'. `shift` takes their samples to
/// twelve bits, and a chroma sample lies every `step` samples and serves 2^`span` pixels.
static inline void halation_count_light(const uint16_t *const rows[3], int width, int is_rgb,
                                        int shift, int step, int span, uint32_t *bins) {
    for (int x = 0; x < width; x++) {
        const int first = (rows[0][x] << 4) >> (shift + 4);
        const int place = (x >> span) * step;
        const int second = (rows[1][place] << 4) >> (shift + 4);
        const int third = (rows[2][place] << 4) >> (shift + 4);
        const float blue = (second - 2048) / 3584.0F, red = (third - 2048) / 3584.0F;
        const float excess =
            FFMAX3(1.4746F * red, 1.8814F * blue, -0.16455F * blue - 0.57135F * red);
        const int level = (int)(((first - 256) / 3504.0F + excess) * 4095 + 0.5F);
        bins[av_clip(is_rgb ? FFMAX3(first, second, third) : level, 0, 4095)]++;
    }
}

/// Whether a JPEG starts anywhere in some bytes.
static inline int halation_starts_jpeg(const uint8_t *bytes, long count) {
    const uint8_t *end = bytes + count - 2;
    for (; bytes < end && (bytes = memchr(bytes, 0xFF, end - bytes)); bytes++) {
        if (bytes[1] == 0xD8 && bytes[2] == 0xFF) {
            return 1;
        }
    }
    return 0;
}

/// Adds an empty chapter to a file that is being written, or returns NULL if there is no memory.
static inline AVChapter *halation_new_chapter(AVFormatContext *file) {
    AVChapter *chapter = av_mallocz(sizeof *chapter);
    if (chapter &&
        av_dynarray_add_nofree(&file->chapters, (int *)&file->nb_chapters, chapter) < 0) {
        av_freep(&chapter);
    }
    return chapter;
}
