import FoundationEssentials
import HalationCache

extension EffectImage {
    /// Decodes the still picture in a file.
    init(decoding url: URL) throws {
        // A name with a pattern is not taken for a sequence.
        let file = try InputFile(url)
        let info = try SourceInfo(probing: url)
        self = try locating(file: url.displayPath) {
            guard let video = info.video, video.fps == nil else {
                throw HalationError(
                    .unsupportedMedia,
                    info.video == nil
                        ? "it has no picture"
                        : "this image must be a still, such as a PNG or a JPEG")
            }
            let reader = try VideoReader(
                url, info: info, video: video, settings: DecodingSettings(threads: 1))
            let digest = try Digest(contentsOf: file)
            return EffectImage(
                try reader.frame(before: 0), orientation: video.orientation, digest: digest)
        }
    }
}
