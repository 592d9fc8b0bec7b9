import FoundationEssentials
import Glibc

extension URL {
    /// The file's path for a message: from the working folder, if it lies inside that.
    package var displayPath: String {
        let folder = Self.workingFolder.path + "/"
        return path.hasPrefix(folder) ? String(path.dropFirst(folder.count)) : path
    }

    /// The file that a typed `path` names, counted from `folder` unless it is absolute.
    package init(path: String, in folder: URL) {
        let whole = path.hasPrefix("/") ? path : folder.path + "/" + path
        self.init(filePath: whole, directoryHint: .notDirectory)
    }

    package static var workingFolder: URL { resolving(".") ?? .currentDirectory() }

    package var systemPath: [CChar] { path.systemPath }

    package var exists: Bool { access(systemPath, F_OK) == 0 }

    /// The same file by a path with no links in it. A missing file keeps its path.
    package var resolved: URL { Self.resolving(path) ?? self }

    private static func resolving(_ path: String) -> URL? {
        guard let whole = realpath(path.systemPath, nil) else { return nil }
        defer { free(whole) }
        return URL(filePath: String(systemPath: whole), directoryHint: .notDirectory)
    }

    /// Refuses a URL such as `https://host/a.mp4`, whose path would name some local file.
    package func checkIsLocal() throws(HalationError) {
        guard !isFileURL, scheme != nil else { return }
        throw HalationError(.invalidValue, "only local files can be used", file: absoluteString)
    }
}
