import FoundationEssentials

/// Where Halation keeps a user's state, by the XDG Base Directory Specification.
/// A folder is nil where there is no home.
package enum UserFolders {
    package static var cache: URL? { folder("XDG_CACHE_HOME", orInHome: ".cache") }

    package static var data: URL? { folder("XDG_DATA_HOME", orInHome: ".local/share") }

    package static var effects: URL? {
        folder("XDG_CONFIG_HOME", orInHome: ".config")?.appending(path: "effects")
    }

    private static func folder(_ variable: String, orInHome name: String) -> URL? {
        let environment = ProcessInfo.processInfo.environment
        return [environment[variable], environment["HOME"].map { "\($0)/\(name)" }]
            .compactMap(\.self)
            .first { $0.hasPrefix("/") }
            .map { URL(filePath: "\($0)/halation") }
    }
}
