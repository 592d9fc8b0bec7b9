import FoundationEssentials
import HalationCache

/// What is imported as one media item: a file, the images of a sequence, or a shader with the files
/// that it loads.
struct Original {
    let url: URL
    /// What it is meant as. Nil leaves it to libav.
    let kind: ProjectMedia.Kind?
    private(set) var files: [URL]
    /// How many parts of the files' paths a copy leaves out.
    private var depth: Int

    /// Its name tells what it is meant as, unless `kind` does.
    init(_ url: URL, as kind: ProjectMedia.Kind? = nil) throws {
        self.url = url
        self.kind = kind ?? url.kindByName
        files = try url.members()
        depth = url.parts.count - 1
    }

    /// The same, with the files that a shader names by paths from its own folder.
    init(_ url: URL, as kind: ProjectMedia.Kind? = nil, engine: CompositionEngine) throws {
        try self.init(url, as: kind)
        guard self.kind == .effect else { return }
        let (folder, start) = (url.deletingLastPathComponent(), url.parts.dropLast())
        let library = engine.library(beside: folder)
        let definition = try library.definition(named: url.path)
        for parameter in definition.file.parameters where parameter.isImage {
            // A default that is missing does no harm where the timeline gives another image.
            _ = try? library.image(for: parameter, of: definition, at: nil)
        }
        var seen: Set = [url.standardized.path]
        for file in library.inputs.sorted(by: { $0.path < $1.path })
        where file.parts.starts(with: start) {
            // The copy must hold each folder that a `..` climbs out of.
            var level = start.count
            for part in file.parts.dropFirst(level) {
                level += part == ".." ? -1 : 1
                depth = max(min(depth, level), 0)
            }
            if seen.insert(file.standardized.path).inserted { files.append(file) }
        }
    }

    private var isSingle: Bool { files == [url] }

    func byteCount() throws -> Int { try files.reduce(0) { try $0 + InputFile($1).byteCount } }

    /// The path of this, or of one of its files, in a copy's folder.
    func name(of file: URL) -> String {
        isSingle
            ? file.lastPathComponent.asFileName
            : file.standardized.parts.dropFirst(depth).joined(separator: "/")
    }

    /// The name of its copy's folder, given each file's digest. A single file's name is no part of
    /// that, apart from its ending, which decides how it is read.
    func digest(of contents: [String]) -> String {
        let names = isSingle ? [url.pathExtension.lowercased()] : ([url] + files).map(name)
        return Digest(names.joined(separator: "\n"), contents.joined()).description
    }
}

extension URL {
    fileprivate var parts: [Substring] { path.split(separator: "/").filter { $0 != "." } }

    /// The kind of a file that is not for libav to read.
    fileprivate var kindByName: ProjectMedia.Kind? {
        switch pathExtension.lowercased() {
        case let ending where Self.effectExtensions.contains(ending): .effect
        case "ttf", "otf", "ttc": .font
        default: isSubtitles ? .subtitles : nil
        }
    }
}

extension String {
    /// A name like this one that any folder can hold, and that leads nowhere else.
    var asFileName: String {
        let scalars = unicodeScalars.map {
            $0 == "/" || [.control, .privateUse].contains($0.properties.generalCategory) ? "_" : $0
        }
        // Sixty characters fit in 255 bytes, and the last ones say what kind of file it is.
        let kept = scalars.count > 60 ? scalars.prefix(45) + scalars.suffix(15) : scalars[...]
        let name = String(String.UnicodeScalarView(kept)).trimmed
        return name.isEmpty || name.hasPrefix(".") ? "_" + name : name
    }
}
