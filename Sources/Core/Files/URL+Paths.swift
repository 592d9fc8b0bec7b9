import FoundationEssentials
import Glibc

extension URL {
    /// The file's path for a message: from the working folder, if it lies inside that.
    package var displayPath: String {
        let folder = FileManager.default.currentDirectoryPath + "/"
        return path.hasPrefix(folder) ? String(path.dropFirst(folder.count)) : path
    }

    /// The file that a typed `path` names, counted from `folder` unless it is absolute.
    package init(path: String, in folder: URL) {
        let whole = path.hasPrefix("/") ? path : folder.path + "/" + path
        self.init(filePath: whole, directoryHint: .notDirectory)
    }

    package var exists: Bool { access(path, F_OK) == 0 }

    /// Refuses a URL such as `https://host/a.mp4`, whose path would name some local file.
    package func checkIsLocal() throws(HalationError) {
        guard !isFileURL, scheme != nil else { return }
        throw HalationError(.invalidValue, "only local files can be used", file: absoluteString)
    }
}
