import FoundationEssentials
import HalationCore

/// Gives the frames of a source that is made of whole pictures, and so has no stream to seek in.
protocol PictureReader: AnyObject {
    /// When the picture starts that follows the one last given, if any does.
    var nextTime: Time? { get }
    /// The last picture that starts before `cutoff`, or else the first of all.
    func frame(before cutoff: Time) throws -> Frame
    func takeWarning() -> HalationError?
}

/// Reads a photograph, a drawing or an animated WebP.
final class PhotoReader: PictureReader {
    private let file: InputFile
    private let kind: PhotoFormat
    private var options = Photo.Options()
    private var photo: Photo
    private var shown: (page: Int, frame: Frame)?
    private var warning: HalationError?

    /// A drawing is made `scale` times its own size.
    init(_ file: InputFile, in kind: PhotoFormat, scale: Double) throws {
        (self.file, self.kind, options.scale) = (file, kind, scale)
        photo = try Photo(file, in: kind, options: options)
    }

    var nextTime: Time? {
        shown.flatMap { photo.starts.dropLast().dropFirst($0.page + 1).first }
            .map { Rational($0, 1_000) }
    }

    func takeWarning() -> HalationError? { warning.take() }

    func frame(before cutoff: Time) throws -> Frame {
        let started = photo.starts.dropLast().partitionPoint { Rational($0, 1_000) >= cutoff }
        let page = max(started - 1, 0)
        if let shown, shown.page == page { return shown.frame }
        return try locating(file: file.url.displayPath) {
            if let shown, shown.page > page { try reopen() }
            let frame = try read(page)
            shown = (page, frame)
            // Its loader may hold a second copy of the picture.
            if photo.starts.isEmpty { try reopen() }
            return frame
        }
    }

    private func read(_ page: Int) throws -> Frame {
        do {
            return try photo.frame(page: page)
        } catch let error as HalationError
            where error.code == .unsupportedMedia && !options.forgives
        {
            options.forgives = true
            try reopen()
            warning = HalationError(
                .damagedMedia, "it is damaged, and shows as far as it can",
                file: file.url.displayPath)
            return try photo.frame(page: page)
        }
    }

    private func reopen() throws {
        photo = try Photo(file, in: kind, options: options)
    }
}
