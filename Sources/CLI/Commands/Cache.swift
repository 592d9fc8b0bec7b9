import FoundationEssentials
import Halation
import HalationJSON

extension Command {
    static let cache = [
        Command(
            name: "cache", usage: "", summary: "Show where the cache is, and what it holds.",
            groups: [OptionGroup("Options", .cacheDir, .cacheSize, .json)],
            examples: ["", "--json"],
            run: { try await Cache($0, console: $1).show() }),
        Command(
            name: "cache clear", usage: "",
            summary: "Empty the cache. All that it holds can be made again.",
            groups: [OptionGroup("Options", .cacheDir)],
            examples: ["", "--cache-dir /shared/halation"],
            run: { try await Cache($0, console: $1).clear() }),
    ]
}

private struct Cache {
    private let folder: URL
    private let engine: CompositionEngine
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
        engine = CompositionEngine(settings)
    }

    func show() async throws {
        let usage = try await engine.cacheUsage()
        guard !isJSON else {
            let sections = usage.sections.map {
                JSON(["name": $0.name, "files": $0.fileCount, "bytes": $0.byteCount])
            }
            let json = JSON([
                "folder": folder.path, "bytes": usage.byteCount, "limit": usage.byteLimit,
                "sections": sections,
            ])
            return console.print(json.text())
        }
        let rows = usage.sections.map {
            [$0.name, "\($0.byteCount.asBytes) in \($0.fileCount.counting("file"))"]
        }
        let size = ["size", "\(usage.byteCount.asBytes), of at most \(usage.byteLimit.asBytes)"]
        console.print("\(folder.path.printable)\n" + Table(rows + [size], indent: 2).text)
    }

    func clear() async throws {
        let total = try await engine.cacheUsage().byteCount
        try await engine.clearCache()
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
