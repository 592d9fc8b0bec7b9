import CHalationPOSIX
import Halation

/// Tunes glibc's `malloc`, which libav uses. That affects a whole process, so only the
/// command does it.
enum Allocator {
    static func prepare(for composition: Composition) {
        let videos = composition.allClips.compactMap { $0.media?.info.video }
        if videos.allSatisfy({ $0.fps == nil })
            || videos.contains(where: { $0.codec == "rawvideo" })
        {
            // Each uncompressed frame and each block of sound is allocated anew, and faulting one
            // in again is slow.
            mallopt(M_MMAP_THRESHOLD, 32 << 20)
            mallopt(M_TOP_PAD, 64 << 20)
        } else {
            // Otherwise each decoding thread's heap would keep the frames of decoders long closed.
            mallopt(M_MMAP_THRESHOLD, 256 << 10)
        }
    }
}
