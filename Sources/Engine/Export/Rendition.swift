import FoundationEssentials

/// One of several outputs that are exported together.
public struct Rendition: Sendable {
    /// The film, at this output's size.
    public var composition: Composition
    /// Its file. Those that name one `.m3u8` file are the sizes of one HLS stream.
    public var output: URL
    /// What is exported of it, and how.
    public var settings: ExportSettings

    /// A film that is to go to a file.
    public init(
        _ composition: Composition, to output: URL, settings: ExportSettings = ExportSettings()
    ) {
        (self.composition, self.output, self.settings) = (composition, output, settings)
    }

    /// The folder beside a master playlist that its segments go into.
    var rungFolder: URL? {
        let name = "\(output.deletingPathExtension().lastPathComponent)-\(settings.rungName)"
        return isRung ? URL(path: name, in: output.deletingLastPathComponent()) : nil
    }

    fileprivate var isRung: Bool {
        (settings.encoding.container ?? Container(extension: output.pathExtension)) == .hls
    }
}

extension [Rendition] {
    /// The same, with a folder for each size of a stream. Throws if one would write over another,
    /// or over another's input.
    func settled() throws -> [Rendition] {
        var (result, taken) = (self, [String: Int]())
        for (index, own) in enumerated() {
            let side = own.isRung ? "\(own.composition.size.shorterSide)p" : ""
            let path =
                own.output.deletingLastPathComponent().resolved.path + "/"
                + own.output.lastPathComponent
            taken["\(path)/\(side)", default: 0] += 1
            let count = taken["\(path)/\(side)"] ?? 1
            guard count == 1 || own.isRung || own.output.path == "/dev/null" else {
                throw HalationError(
                    .usage, "two outputs have this name", file: own.output.outputName)
            }
            result[index].settings.rungName = side + (count > 1 ? "-\(count)" : "")
            guard self.count > 1, own.settings.shard == nil else { continue }
            let files = map(\.output).filter { $0 != CompositionEngine.standardOutput }
            try InputGuard(own.composition).check(files, replaces: true)
        }
        return result
    }
}
