import CHalationPOSIX
import Halation

/// Tunes glibc's `malloc`, which libav uses. That affects a whole process, so only the
/// command does it.
enum Allocator {
    static func prepare(for composition: Composition) {
        if composition.allClips.contains(where: { $0.media?.info.video?.codec == "rawvideo" }) {
            // Each uncompressed frame is allocated anew, and faulting one in again is slow.
            mallopt(M_MMAP_THRESHOLD, 32 << 20)
            mallopt(M_TOP_PAD, 64 << 20)
        } else {
            // Otherwise each decoding thread's heap would keep the frames of decoders long closed.
            mallopt(M_MMAP_THRESHOLD, 256 << 10)
        }
    }
}
