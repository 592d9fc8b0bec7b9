import FoundationEssentials
import HalationCore

/// What an engine keeps of effects from one build to the next, so that moving a slider parses and
/// decodes nothing.
package final class EffectStore: Sendable {
    private let decode: @Sendable (URL) throws -> EffectImage
    private let prober: @Sendable (URL) throws -> SourceInfo
    /// Code is small and comes from several files, so it is read again and known by its text.
    private let files = Memo<[SourceFile?], Guarded<Parsed?>>(capacity: 128)
    private let tables = FileMemo<(table: LookupTable, warnings: [HalationError])>()
    private let images = FileMemo<EffectImage>()

    /// What to show in place of any effect's result, for the tools that look inside one.
    package let inspection = Guarded<Inspection?>(nil)

    private typealias Parsed = (file: EffectFile, findings: [Includer.Request: SourceFile])

    /// This module reads no media, so its owner says how to probe and decode an image.
    package init(
        probe: @escaping @Sendable (URL) throws -> SourceInfo = { _ in SourceInfo(container: "") },
        decode: @escaping @Sendable (URL) throws -> EffectImage = { _ in
            throw HalationError(.unsupportedMedia, "only an engine can decode an image")
        }
    ) {
        (prober, self.decode) = (probe, decode)
    }

    func probe(_ url: URL) throws -> SourceInfo {
        // A name with a pattern is not taken for a sequence.
        _ = try InputFile(url)
        return try prober(url)
    }

    /// The parsed file, and the other files that its code came from.
    func file(
        _ source: SourceFile, vertex: SourceFile?, search: @escaping Includer.Search
    ) throws -> (file: EffectFile, includes: [URL]) {
        let slot = files.value(for: [source, vertex]) { Guarded(nil) }
        let known = slot.current.flatMap { known in
            known.findings.allSatisfy { (try? SourceFile(at: search($0.path, $0.folder))) == $1 }
                ? known : nil
        }
        let includer = Includer(search: search)
        let parsed =
            try known ?? (EffectFile(source, vertex: vertex, includer: includer), includer.findings)
        slot.withLock { $0 = parsed }
        let urls = parsed.findings.values.compactMap(\.url) + [vertex?.url].compactMap(\.self)
        return (parsed.file, Set(urls).sorted { $0.path < $1.path })
    }

    func table(
        at url: URL, format: LookupTable.Format
    ) throws -> (table: LookupTable, warnings: [HalationError]) {
        try tables.value(for: url) {
            let text = format == .hald ? "" : try InputFile.text(at: url, limit: CubeFile.byteLimit)
            let cube = try locating(file: url.displayPath) {
                switch format {
                case .cube: try CubeFile(text)
                case .lustre: try CubeFile(lustre: text)
                case .hald: try CubeFile(hald: decode(url).frame)
                }
            }
            let table = cube.table
            let warnings = cube.warnings.map { $0.located(file: url.displayPath) }
            return ((table, warnings), table.rows.count * MemoryLayout<SIMD4<Float>>.stride)
        }
    }

    func image(at url: URL) throws -> EffectImage {
        try images.value(for: url) {
            let image = try decode(url)
            return (image, image.frame.format.byteCount)
        }
    }
}

/// Keeps what was made of each file until that changes, or the least recently used must make room.
private struct FileMemo<Value: Sendable>: Sendable {
    private struct Entry {
        let url: URL
        let stamp: FileStamp?
        let value: Value
        let byteCount: Int
    }

    private static var byteLimit: Int { 256 << 20 }
    private static var countLimit: Int { 512 }

    /// The most recently used is the last.
    private let entries = Guarded<[Entry]>([])

    func value(for url: URL, orMake make: () throws -> (Value, byteCount: Int)) rethrows -> Value {
        let stamp = FileStamp(url)
        let known = entries.current.last { $0.stamp == stamp && $0.url == url }
        let (value, byteCount) = try known.map { ($0.value, $0.byteCount) } ?? make()
        entries.withLock { entries in
            entries = entries.filter { $0.url != url }.suffix(Self.countLimit - 1)
            entries.append(Entry(url: url, stamp: stamp, value: value, byteCount: byteCount))
            while entries.count > 1, entries.map(\.byteCount).reduce(0, +) > Self.byteLimit {
                entries.removeFirst()
            }
        }
        return value
    }
}
