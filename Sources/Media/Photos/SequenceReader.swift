import FoundationEssentials
import HalationCore

/// Reads an image sequence, with one of its files open at a time.
final class SequenceReader: PictureReader {
    private let images: ImageSequence
    private let rate: Rational
    /// What each file is read as.
    private var still: VideoInfo
    private var shown: (index: Int, frame: Frame)?
    private var warning: HalationError?

    init(_ images: ImageSequence, video: VideoInfo) {
        self.images = images
        rate = video.fps ?? ImageSequence.usualRate
        still = video
        still.fps = nil
    }

    var nextTime: Time? {
        shown.flatMap { $0.index + 1 < images.count ? Rational($0.index + 1) / rate : nil }
    }

    func takeWarning() -> HalationError? { warning.take() }

    /// The last image that starts before `cutoff`. In place of a damaged one, it is the last
    /// good one before that.
    func frame(before cutoff: Time) throws -> Frame {
        let wanted = ((cutoff * rate).roundedUp - 1).clamped(to: 0...images.count - 1)
        var index = wanted
        while true {
            do {
                let frame = try shown.flatMap { $0.index == index ? $0.frame : nil } ?? read(index)
                shown = (wanted, frame)
                return frame
            } catch var error as HalationError where error.code == .unsupportedMedia && index > 0 {
                error.code = .damagedMedia
                error.message = "the image before it is shown instead, since \(error.message)"
                warning = warning ?? error
                index -= 1
            }
        }
    }

    private func read(_ index: Int) throws -> Frame {
        let file = try InputFile(images[index])
        guard let kind = PhotoFormat(of: file) else {
            return try StreamReader(file.url, origin: 0, video: still, threads: 1)
                .frame(before: 1, step: 0)
        }
        return try locating(file: file.url.displayPath) {
            try Photo(file, in: kind, options: Photo.Options(turns: true)).frame()
        }
    }
}
