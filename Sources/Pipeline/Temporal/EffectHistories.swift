import HalationCache
import HalationCore
import HalationPlanning
import HalationText

/// The histories of the effects over time in a pipeline's latest frame. They are known by what
/// they draw, so an edit to another clip leaves them as they are.
struct EffectHistories {
    private struct Entry {
        /// The last that asked for it, whose tree this keeps from being taken for another.
        var effect: TemporalEffect
        let digest: Digest
        let history: EffectHistory
    }

    private let environment: FramePipeline.Environment
    private var entries: [Entry] = []
    /// Those that the frame before has used, and this one so far has not.
    private var idle: [Entry] = []

    init(in environment: FramePipeline.Environment) {
        self.environment = environment
    }

    /// Runs `body`, and then closes the histories that it has not asked for.
    mutating func drawingFrame<Result>(_ body: (inout Self) throws -> Result) rethrows -> Result {
        idle += exchange(&entries, with: [])
        let result = try body(&self)
        for entry in exchange(&idle, with: []) {
            entry.history.close()
        }
        return result
    }

    mutating func history(of effect: TemporalEffect) throws -> EffectHistory {
        let digest =
            try (entries + idle).first { $0.effect.isSame(as: effect) }?.digest
            ?? SegmentDigest.digest(of: effect, files: Self.digest)
        func fits(_ entry: Entry) -> Bool {
            entry.digest == digest && entry.effect.use == effect.use
        }
        if let known = entries.first(where: fits) { return known.history }
        let history =
            idle.firstIndex(where: fits).map { idle.remove(at: $0).history }
            ?? EffectHistory(of: effect, digest: digest, in: environment)
        entries.append(Entry(effect: effect, digest: digest, history: history))
        return history
    }

    /// An editor asks after every edit, so files count by their stamps, and are not read.
    private static func digest(of use: SegmentDigest.FileUse) -> Digest {
        switch use {
        case .sound(let url):
            return Digest(url.path, FileStamp(url)?.history ?? "")
        case .picture(let clip, let source, _):
            let images = clip.media?.info.sequence.map { all in (0..<all.count).map { all[$0] } }
            let files = (images ?? [clip.clip.source].compactMap(\.self)).map {
                "\($0.path) \(FileStamp($0)?.history ?? "")"
            }
            let text = source.typography.map { ["\($0)"] + SystemFonts.states } ?? []
            return Digest(list: files + text + [source.video?.identity ?? ""])
        }
    }
}
