#define _GNU_SOURCE

#include "decoder.h"

#include "allocation.h"
#include "faults.h"

#include <dirent.h>
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/stat.h>

typedef struct {
    AVPacket *packet;
    /// Null if it does not decode.
    AVFrame *picture;
} Answer;

/// A file's packets in decoding order. It is kept until the process ends.
struct Clip {
    Answer *answers;
    size_t count;
    Clip *next;
};

static Clip *clips;
static pthread_mutex_t clipsLock = PTHREAD_MUTEX_INITIALIZER;

/// Each packet's timestamp is its index, which its picture then bears.
static void decodePacket(AVCodecContext *codec, AVPacket *packet, Clip *clip) {
    avcodec_send_packet(codec, packet);
    AVFrame *picture = av_frame_alloc();
    while (avcodec_receive_frame(codec, picture) >= 0) {
        clip->answers[picture->pts].picture = picture;
        picture = av_frame_alloc();
    }
    av_frame_free(&picture);
}

static void readClip(const char *path) {
    AVFormatContext *file = NULL;
    if (avformat_open_input(&file, path, NULL, NULL) < 0) {
        return;
    }
    int stream = av_find_best_stream(file, AVMEDIA_TYPE_VIDEO, -1, -1, NULL, 0);
    const AVCodecParameters *parameters = file->streams[stream < 0 ? 0 : stream]->codecpar;
    AVCodecContext *codec = avcodec_alloc_context3(avcodec_find_decoder(parameters->codec_id));
    avcodec_parameters_to_context(codec, parameters);
    avcodec_open2(codec, NULL, NULL);

    Clip *clip = allocateZeroed(sizeof *clip);
    AVPacket *packet = av_packet_alloc();
    for (; av_read_frame(file, packet) >= 0; av_packet_unref(packet)) {
        if (packet->stream_index != stream) {
            continue;
        }
        packet->pts = clip->count++;
        packet->flags &= ~AV_PKT_FLAG_DISCARD;
        clip->answers = reallocate(clip->answers, clip->count * sizeof(Answer));
        clip->answers[packet->pts] = (Answer){.packet = av_packet_clone(packet)};
        decodePacket(codec, packet, clip);
    }
    decodePacket(codec, NULL, clip);
    av_packet_free(&packet);
    avcodec_free_context(&codec);
    avformat_close_input(&file);
    clip->next = clips;
    clips = clip;
}

static bool holds(int descriptor, const uint8_t *slice, size_t size) {
    struct stat status;
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode) || status.st_nlink == 0) {
        return false;
    }
    void *bytes = mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (bytes == MAP_FAILED) {
        return false;
    }
    bool isFound = memmem(bytes, status.st_size, slice, size) != NULL;
    munmap(bytes, status.st_size);
    return isFound;
}

static void readClipThatHolds(const uint8_t *slice, size_t size) {
    DIR *descriptors = opendir("/proc/self/fd");
    for (struct dirent *entry; (entry = readdir(descriptors));) {
        if (holds(atoi(entry->d_name), slice, size)) {
            char path[PATH_MAX];
            snprintf(path, sizeof path, "/proc/self/fd/%s", entry->d_name);
            readClip(path);
            break;
        }
    }
    closedir(descriptors);
}

static const AVFrame *findIn(const Clip *clip, Decoder *decoder, const uint8_t *slice,
                             size_t size) {
    size_t start = clip == decoder->clip ? decoder->nextPacket : 0;
    for (size_t step = 0; clip && step < clip->count; step++) {
        size_t index = (start + step) % clip->count;
        const AVPacket *packet = clip->answers[index].packet;
        if (memmem(packet->data, packet->size, slice, size)) {
            decoder->clip = clip;
            decoder->nextPacket = index + 1;
            return clip->answers[index].picture;
        }
    }
    return NULL;
}

/// A decoder keeps to one file, which its first slice tells.
static const AVFrame *findPicture(Decoder *decoder, const uint8_t *slice, size_t size) {
    pthread_mutex_lock(&clipsLock);
    const AVFrame *picture = findIn(decoder->clip, decoder, slice, size);
    if (!picture) {
        readClipThatHolds(slice, size);
        picture = findIn(clips, decoder, slice, size);
    }
    pthread_mutex_unlock(&clipsLock);
    return picture;
}

static void paint(Surface *target, const AVFrame *picture) {
    for (Component component = componentY; component <= componentCr; component++) {
        int shift = component == componentY ? 0 : 1;
        for (int y = 0; y < picture->height >> shift; y++) {
            const uint8_t *row = picture->data[component] + y * picture->linesize[component];
            for (int x = 0; x < picture->width >> shift; x++) {
                unsigned value = target->bitDepth == 8 ? row[x] : ((const uint16_t *)row)[x];
                writeSample(target, component, x, y, value);
            }
        }
    }
}

bool decodePicture(Decoder *decoder, const Quirks *quirks, const uint8_t *slice, size_t size,
                   Surface *target) {
    if (decoder->pictureCount++ >= quirks->firstFailingDecode) {
        return false;
    }
    const AVFrame *picture = findPicture(decoder, slice, size);
    if (!picture) {
        return false;
    }
    paint(target, picture);
    spoil(quirks, target);
    return true;
}
