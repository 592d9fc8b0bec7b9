import FoundationEssentials
import HalationText

/// What the library records of a file, so that it can be listed without being opened.
struct FileFacts {
    private(set) var fingerprint: String
    let byteCount: Int
    let kind: ProjectMedia.Kind
    private(set) var duration: Time?
    private(set) var size: Size?
    private(set) var hasSound = false

    /// Throws if it is not what it is meant as.
    init(_ original: Original) throws {
        let url = original.url
        try ForeignTimeline.refuse(url)
        guard !url.isTimeline else {
            throw HalationError(
                .unsupportedMedia,
                "a timeline needs the files that it names. "
                    + "Import it with `halation project import`."
            )
        }
        fingerprint = try InputFile(original.files[0]).fingerprint()
        byteCount = try original.byteCount()
        guard let kind = original.kind else {
            let info = try SourceInfo(probing: url)
            kind = info.video == nil ? .sound : info.video?.fps == nil ? .still : .video
            (duration, size, hasSound) = (
                info.duration, info.video?.size, !info.audioTracks.isEmpty
            )
            return
        }
        self.kind = kind
        if kind == .subtitles { _ = try SubtitleFile(url) }
        if kind == .font { _ = try Font(url.path, in: url) }
    }

    /// The same for a file that is used where it is. Its fingerprint covers all of its bytes,
    /// so that a changed copy is never taken for it.
    func linking(_ file: URL, progress: (Int) throws -> Void) throws -> FileFacts {
        var facts = self
        facts.fingerprint += try "+" + InputFile(file).digest { try progress($0.count) }
        return facts
    }
}
