import FoundationEssentials
import HalationCache

/// Keeps outputs from replacing any file that a film is made from, each image of a sequence
/// included.
struct InputGuard: Sendable {
    private let files: [URL]
    private let sequences: Set<ImageSequence>

    init(_ composition: Composition) {
        files = composition.inputs
        sequences = Set(composition.allClips.compactMap { $0.media?.info.sequence })
    }

    /// Refuses any output that may not be written. Each input is looked at once, however many
    /// outputs there are.
    func check(_ outputs: [URL], replaces: Bool) throws {
        let existing = outputs.filter(\.exists)
        guard !existing.isEmpty else { return }
        let inputs = files + sequences.flatMap { images in (0..<images.count).map { images[$0] } }
        let identities = Set(inputs.compactMap(FileIdentity.init))
        for output in existing {
            let isInput = FileIdentity(output).map(identities.contains) == true
            try OutputFile.check(output, replaces: replaces, inputs: isInput ? [output] : [])
        }
    }
}
