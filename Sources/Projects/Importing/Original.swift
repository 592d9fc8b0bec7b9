import FoundationEssentials
import HalationCache

/// What is imported as one medium: a file, or the several files of an image sequence.
struct Original {
    let url: URL
    let files: [URL]
    /// The innermost folder that holds them all. A copy keeps their paths from there.
    private let root: String

    init(_ url: URL) throws {
        self.url = url
        files = try url.members()
        root = url.deletingLastPathComponent().path
    }

    private var isSingle: Bool { files == [url] }

    func byteCount() throws -> Int { try files.reduce(0) { try $0 + InputFile($1).byteCount } }

    /// The path of this, or of one of its files, in a copy's folder.
    func name(of file: URL) -> String {
        isSingle
            ? file.lastPathComponent.asFileName
            : String(file.path.dropFirst(root.count).trimmingPrefix("/"))
    }

    /// The name of its copy's folder, given each file's digest. A single file's name is no part of
    /// that, apart from its ending, which decides how it is read.
    func digest(of contents: [String]) -> String {
        let names = isSingle ? [url.pathExtension.lowercased()] : ([url] + files).map(name)
        return Digest(names.joined(separator: "\n"), contents.joined()).description
    }
}

/// What the library records of a file, so that it can be listed without being opened.
struct FileFacts {
    let fingerprint: String
    let byteCount: Int
    let kind: ProjectMedia.Kind
    private(set) var duration: Time?
    private(set) var size: Size?
    private(set) var hasSound = false

    /// Throws if it is nothing that a timeline can use. What it is meant as is told by its name,
    /// unless that is known.
    init(_ original: Original, as meant: ProjectMedia.Kind? = nil) throws {
        let url = original.url
        fingerprint = try InputFile(original.files[0]).fingerprint()
        byteCount = try original.byteCount()
        guard let kind = meant ?? url.kindByName else {
            let info = try SourceInfo(probing: url)
            kind = info.video == nil ? .sound : info.video?.rate == nil ? .still : .video
            (duration, size, hasSound) = (
                info.duration, info.video?.size, !info.audioTracks.isEmpty
            )
            return
        }
        self.kind = kind
        if kind == .subtitles { _ = try SubtitleFile(url) }
        if kind == .font { _ = try Font(url.path, in: url) }
    }
}

extension URL {
    /// The kind of a file that is not for libav to read.
    fileprivate var kindByName: ProjectMedia.Kind? {
        switch pathExtension.lowercased() {
        case "glsl", "fs", "cube": .effect
        case "ttf", "otf", "ttc": .font
        default: isSubtitles ? .subtitles : nil
        }
    }

    /// Whether it is one of the notes, indexes and thumbnails that lie beside footage.
    var isSidecar: Bool {
        "aae bdm bin cpi db ini json lrf lrv md mpl otio pdf thm txt xml xmp".split(separator: " ")
            .contains(pathExtension.lowercased()[...])
    }
}

extension String {
    /// A name like this one that any folder can hold, and that leads nowhere else.
    var asFileName: String {
        let scalars = unicodeScalars.map {
            $0 == "/" || $0.properties.generalCategory == .control ? "_" : $0
        }
        // Sixty characters fit in 255 bytes, and the last ones say what kind of file it is.
        let kept = scalars.count > 60 ? scalars.prefix(45) + scalars.suffix(15) : scalars[...]
        let name = String(String.UnicodeScalarView(kept)).trimmed
        return name.isEmpty || name.hasPrefix(".") ? "_" + name : name
    }
}
