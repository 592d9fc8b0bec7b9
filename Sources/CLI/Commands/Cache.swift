import FoundationEssentials
import Halation
import HalationCache

extension Command {
    static let cache = [
        Command(
            name: "cache", usage: "", summary: "Show where the cache is, and what it holds.",
            groups: [OptionGroup("Options", .cacheDir, .cacheSize, .json)],
            examples: ["", "--json"],
            run: { try Cache($0, console: $1).show() }),
        Command(
            name: "cache clear", usage: "",
            summary: "Empty the cache. All that it holds can be made again.",
            groups: [OptionGroup("Options", .cacheDir)],
            examples: ["", "--cache-dir /shared/halation"],
            run: { try Cache($0, console: $1).clear() }),
    ]
}

private struct Cache {
    private let folder: URL
    private let store: FileStore
    private let isJSON: Bool
    private let console: Console

    init(_ arguments: Arguments, console: Console) throws {
        if let word = arguments.operands.first {
            throw HalationError(
                .usage,
                "there is no command \("cache \(word)".quoted).\(word.suggestion(among: ["clear"]))"
            )
        }
        let settings = try arguments.engineSettings()
        guard let folder = settings.cacheFolder else {
            throw HalationError(.usage, "there is no home folder. Name the cache with --cache-dir.")
        }
        (self.folder, self.console, isJSON) = (folder, console, arguments.has(.json))
        store = FileStore(folder: folder, size: settings.cacheSize)
    }

    /// Compiled shaders are small, and lie outside the limit.
    private var shaders: [DiskCache] {
        ["spirv", "pipelines"].map(DiskCache(folder: folder).section)
    }

    private var sections: [(name: String, files: Int, bytes: Int)] {
        let compiled = shaders.map(\.usage)
        let found = store.usage.map { ($0, $1.files, $1.bytes) }.sorted { $0.0 < $1.0 }
        let rest = (compiled.map(\.files).reduce(0, +), compiled.map(\.bytes).reduce(0, +))
        return found + (rest.0 > 0 ? [("shaders", rest.0, rest.1)] : [])
    }

    func show() {
        let sections = sections
        let total = sections.map(\.bytes).reduce(0, +)
        guard !isJSON else {
            let list = sections.map {
                JSON(["name": $0.name, "files": $0.files, "bytes": $0.bytes])
            }
            let json = JSON([
                "folder": folder.path, "bytes": total, "limit": store.limit, "sections": list,
            ])
            return console.print(json.text())
        }
        let rows = sections.map {
            [$0.name, "\($0.bytes.asBytes) in \($0.files.counting("file"))"]
        }
        let size = ["size", "\(total.asBytes), of at most \(store.limit.asBytes)"]
        console.print("\(folder.path.printable)\n" + Table(rows + [size], indent: 2).text)
    }

    func clear() throws {
        let total = sections.map(\.bytes).reduce(0, +)
        try store.clear()
        for section in shaders { section.clear() }
        console.note("Removed \(total.asBytes) from \(folder.path.printable)")
    }
}

extension Int {
    fileprivate var asBytes: String {
        let power = Swift.min(Swift.max(Int.bitWidth - leadingZeroBitCount - 1, 0) / 10, 4)
        let unit = ["bytes", "KiB", "MiB", "GiB", "TiB"][power]
        return "\((Double(self) / Double(1 << (10 * power))).formatted(upTo: 1)) \(unit)"
    }
}
