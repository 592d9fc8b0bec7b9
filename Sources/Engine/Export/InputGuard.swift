import FoundationEssentials
import Glibc
import HalationCache

/// Keeps outputs from replacing any file that a film is made from, each image of a sequence
/// included.
struct InputGuard: Sendable {
    /// What makes a file the same one under any of its names.
    private struct Identity: Hashable {
        let device: dev_t
        let inode: ino_t

        init?(_ url: URL) {
            var status = stat()
            guard stat(url.path, &status) == 0 else { return nil }
            (device, inode) = (status.st_dev, status.st_ino)
        }
    }

    private let files: [URL]
    private let sequences: Set<ImageSequence>

    init(_ composition: Composition) {
        files = composition.inputs
        sequences = Set(composition.clips.compactMap { $0.source?.info.sequence })
    }

    /// Refuses any output that may not be written. Each input is looked at once, however many
    /// outputs there are.
    func check(_ outputs: [URL], replaces: Bool) throws {
        let existing = outputs.filter(\.exists)
        guard !existing.isEmpty else { return }
        let inputs = files + sequences.flatMap { images in (0..<images.count).map { images[$0] } }
        let identities = Set(inputs.compactMap(Identity.init))
        for output in existing {
            let isInput = Identity(output).map(identities.contains) == true
            try OutputFile.check(output, replaces: replaces, inputs: isInput ? [output] : [])
        }
    }
}
