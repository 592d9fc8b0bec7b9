import FoundationEssentials
import Halation

extension Arguments {
    /// The options that are for one output alone.
    private static let ownOptions = Set(
        OptionGroup.film.options + OptionGroup.encoding.options + [
            .output, .range, .ladder, .smart, .jobs,
        ]
    ).subtracting([.project, .effectsDir, .baseDir])

    var isBatch: Bool { has(.data) || has(.each) }

    /// The arguments of each output by itself, where each size of a ladder counts as one.
    func outputs() throws -> [Arguments] {
        var outputs: [Arguments] = []
        var next = self
        next.entries.removeAll { Self.ownOptions.contains($0.option) }
        let common = next
        for entry in entries where Self.ownOptions.contains(entry.option) {
            next.entries.append(entry)
            if entry.option == .output { outputs.append(exchange(&next, with: common)) }
        }
        if outputs.count > 1, let late = next.entries.dropFirst(common.entries.count).first {
            throw HalationError(
                .usage, "\(late.option.flag) comes after the last output. Put it before its -o.")
        }
        return try (outputs.count > 1 ? outputs : [self]).flatMap {
            try $0.checkRepeats()
            return try $0.rungs()
        }
    }

    /// The arguments of each size of `--ladder`, or else these alone.
    private func rungs() throws -> [Arguments] {
        guard let ladder = self[.ladder] else { return [self] }
        guard try choice(.format) ?? Container(extension: outputFile().pathExtension) == .hls else {
            throw HalationError(.usage, "--ladder needs an output whose name ends in .m3u8")
        }
        guard !has(.size) else {
            throw HalationError(.usage, "--ladder gives the sizes. Leave out --size.")
        }
        return try ladder.split(separator: ",", omittingEmptySubsequences: false).map { step in
            let parts = step.split(separator: ":", maxSplits: 1).map(\.trimmed)
            _ = try locating(place: Option.ladder.flag) {
                try parts.first.flatMap(Resolution.init).orThrow(
                    expected: "sizes with optional bit rates, such as 1080p:6M,720p", found: ladder)
            }
            var rung = self
            rung[.size] = parts[0]
            if parts.count > 1 { (rung[.bitrate], rung[.crf]) = (parts[1], nil) }
            return rung
        }
    }

    /// What this output is made from and how. `timeline` stands in for the inputs.
    func rendition(
        of timeline: Timeline? = nil, on engine: CompositionEngine
    ) async throws -> Rendition {
        let output = try outputFile()
        let film = try await composition(of: timeline, on: engine)
        return Rendition(film, to: output, settings: try exportSettings(for: film))
    }
}
