import FoundationEssentials
import HalationCore
import HalationJSON

/// Finds the media of an edit, which may have been made on another machine.
final class OTIOLocator {
    let folder: URL
    /// The path that first led to each file, from its last part up.
    private var paths: [URL: (text: String, parts: [Substring])] = [:]
    /// The media beside the edit, by their names without an extension.
    private lazy var stems = Dictionary(
        grouping: (folder.entries ?? []).map { URL(path: $0, in: folder) }.filter(\.mayBeFootage)
    ) { $0.deletingPathExtension().lastPathComponent }

    /// Paths count from `folder`.
    init(folder: URL) {
        self.folder = folder
    }

    /// The file at an address.
    func file(at address: String, for reader: JSONReader) throws -> URL {
        let path = try Self.path(of: address, in: reader)
        return try claim(found(path) ?? URL(path: path, in: folder), as: path, for: reader)
    }

    /// The numbered pictures of this name in the folder at an address.
    func pictures(named name: String, at address: String, for reader: JSONReader) throws -> URL {
        let path = try Self.path(of: address, in: reader)
        let parent = path.isEmpty ? folder : found(path) ?? URL(path: path, in: folder)
        return try claim(URL(path: name, in: parent), as: "\(path)/\(name)", for: reader)
    }

    /// The file that has a clip's name or its reel's, which is all that most EDLs tell of it.
    func file(named name: String, reel: String, for reader: JSONReader) throws -> URL? {
        let path = [reel, name].filter { !$0.isEmpty }.joined(separator: "/")
        let exact = found(path).flatMap { $0.mayBeFootage && $0.entries == nil ? $0 : nil }
        if let url = exact ?? only(stems[name]) { return try claim(url, as: path, for: reader) }
        return only(stems[reel])
    }

    private func only(_ files: [URL]?) -> URL? {
        files?.count == 1 ? files?.first : nil
    }

    /// What is at a path, or else the thing in the folder whose path ends most like it.
    private func found(_ path: String) -> URL? {
        let parts = Self.parts(of: path).suffix(16)
        let endings = parts.indices.map { parts[$0...].joined(separator: "/") }
        return ([path] + endings).lazy.map { URL(path: $0, in: self.folder) }.first(where: \.exists)
    }

    /// Cameras number each card's files alike, so one file must not stand in for two.
    private func claim(_ url: URL, as path: String, for reader: JSONReader) throws -> URL {
        // A file that is where it is said to be has one path, however that is spelt.
        let named = URL(path: path, in: folder)
        let settled = named.exists ? named.standardized.path : path
        let parts = Array(Self.parts(of: settled).reversed())
        guard let other = paths[url] else {
            paths[url] = (path, parts)
            return url
        }
        guard zip(parts, other.parts).contains(where: { $0 != $1 }) else { return url }
        let depth = zip(parts, other.parts).prefix { $0 == $1 }.count
        throw reader.error(
            .unreadableFile,
            "\(other.text.quoted) and \(path.quoted) are two sources, and \(url.displayPath) can "
                + "be only one of them. Put each in its own folder beside this file, as in "
                + parts[...depth].reversed().joined(separator: "/").quoted + ".")
    }

    private static func parts(of path: String) -> [Substring] {
        path.split { $0 == "/" || $0 == "\\" }.filter { $0 != "." }
    }

    /// The path in a `file:` URL. Anything that is no URL is a path as it stands.
    private static func path(of address: String, in reader: JSONReader) throws -> String {
        guard address.lowercased().hasPrefix("file:") else {
            guard address.contains("://") else { return address }
            throw reader.error(
                .unsupportedMedia,
                "\(address.quoted) is not a local file. Download it, and name the copy.")
        }
        var rest = address.dropFirst(5)
        for host in ["//localhost/", "///"] where rest.hasPrefix(host) {
            rest = rest.dropFirst(host.count - 1)
        }
        // Editors leave spaces and accents bare beside escapes, so `URL` would not read these.
        return String(rest).replacing(/(?:%(?!00)[0-9a-fA-F]{2})+/) { escapes in
            let bytes = escapes.output.split(separator: "%").compactMap { UInt8($0, radix: 16) }
            return String(decoding: bytes, as: UTF8.self)
        }
    }
}

extension URL {
    fileprivate var mayBeFootage: Bool {
        !pathExtension.isEmpty
            && !Footage.select([lastPathComponent], isBrief: { _ in false }).isEmpty && !isSubtitles
            && ForeignTimeline(self) == nil
            && !Self.effectExtensions.contains(pathExtension.lowercased())
    }
}
