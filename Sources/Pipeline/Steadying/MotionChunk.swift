import FoundationEssentials
import HalationCache
import HalationCore
import HalationMedia
import HalationPasses
import HalationPlanning

/// The camera's motion in some frames of a video, which count from the source's start so that any
/// trim of it can use them.
struct MotionChunk: BackgroundJob {
    let file: MediaFile
    let video: VideoInfo
    let number: Int

    static let length = 30
    private static let shorterSide = 360.0

    var key: FileStore.Key { file.info.cacheKey("motion", "\(video.fps ?? 0) \(number)") }

    func openReader(_ decoding: DecodingSettings) throws -> VideoReader {
        try VideoReader(file.url, info: file.info, video: video, settings: decoding)
    }

    /// For each of its frames, the motion from the one before, or nil at a cut.
    func analyse(
        from reader: VideoReader, with renderer: any Renderer, interruption: () throws -> Void
    ) throws -> [CameraMotion?] {
        let (stored, rate) = (video.format.size.vector, video.fps ?? 1)
        let side = stored.min().clamped(to: Double(MotionDetector.minSide)...Self.shorterSide)
        let size = Size(SIMD2((stored * side / stored.min() / 2).rounded(.up)) &* 2)
        let detector = try MotionDetector(size: size)
        let first = number * Self.length
        let motions = try (first - 1..<first + Self.length).map { index -> CameraMotion? in
            try interruption()
            let cutoff = (Rational(index) + 0.5) / rate
            guard index >= 0, cutoff < file.info.duration ?? 0 else { return nil }
            let frame = try reader.frame(before: cutoff, step: 1 / rate, interruption: {})
            // Its codes are looked at as they are, whatever light they mean.
            var plain = frame.format
            plain.color = .video(.sdr)
            let small = try renderer.convert(
                Frame(format: plain, planes: frame.planes, owner: frame),
                to: FrameFormat(size: size, pixels: .yuv420, color: plain.color))
            return detector.motion(to: small)
        }
        return Array(motions.dropFirst())
    }

    func write(
        to path: String, with renderer: any Renderer, decoding: DecodingSettings, byteLimit: Int,
        progress: (Double) throws -> Void
    ) throws {
        try write(analyse(from: openReader(decoding), with: renderer) { try progress(0) }, to: path)
    }

    func write(_ motions: [CameraMotion?], to path: String) throws {
        try file.info.checkIsUnchanged(at: file.url)
        let records = try RecordFile(writingTo: path, seed: key.digest)
        try records.write(Array(JSONEncoder().encode(motions)))
        try records.flush()
    }

    /// Nil unless the cache has it whole.
    func read(from store: FileStore) -> [CameraMotion?]? {
        store.lease(key).flatMap { try? RecordFile(reading: $0.url, seed: key.digest).read() }
            .flatMap { try? JSONDecoder().decode([CameraMotion?].self, from: Data($0)) }
    }
}
