import FoundationEssentials
import HalationCache
import HalationJSON

/// The cache's note that some outputs were finished, and from what. By these a batch goes on where
/// it was stopped.
package struct Receipt: Sendable {
    private let store: FileStore
    private let work: Digest
    private let outputs: [URL]

    fileprivate init(_ renditions: [Rendition], store: FileStore) throws {
        let parts = renditions.map { own in
            let (film, settings) = (own.composition, own.settings)
            let images = film.allClips.compactMap {
                $0.media?.info.sequence == nil ? nil : $0.media?.info.stamp
            }
            let states = film.inputs.map { FileStamp($0)?.history ?? "" } + images.map(\.history)
            let choices: [Any] = [
                settings.start, settings.end as Any, settings.loudness as Any,
                settings.maxSize as Any,
                settings.isSmart, settings.isStrict, settings.encoding.codec as Any,
                settings.encoding.container as Any, settings.encoding.encoder,
                settings.encoding.audioCodec as Any, settings.encoding.audioBitrate as Any,
                settings.encoding.pictureIdentity,
            ]
            return Digest(
                list: [film.timeline.json(), own.output.path, "\(choices)"] + states.sorted())
        }
        (self.store, outputs) = (
            store, try renditions.map(\.output) + renditions.settled().compactMap(\.rungFolder)
        )
        work = Digest(list: parts + [try RenderFingerprint.build.get()])
    }

    /// It goes by the outputs' states, and so is void once one is changed or removed.
    private var key: FileStore.Key {
        FileStore.Key(
            "receipts", Digest(list: [work] + outputs.map { FileStamp($0)?.history ?? "" }))
    }

    /// The report of the export that wrote the outputs as they now stand, if one did.
    package var report: JSON? {
        store.lease(key).flatMap { try? JSON(parsing: InputFile.text(at: $0.url, limit: 16 << 20)) }
    }

    private var startKey: FileStore.Key { FileStore.Key("receipts", work) }

    /// Whether a run was killed while it wrote these outputs, so that any that exist are its own.
    package var wasCutShort: Bool { store.lease(startKey) != nil }

    /// Does the work between two notes.
    package func signing(_ work: () async throws -> JSON) async rethrows -> JSON {
        if !outputs.contains(where: \.exists) { write(.null, as: startKey) }
        defer { store.remove(startKey) }
        let report = try await work()
        write(report, as: key)
        return report
    }

    /// Without a cache to write it in, a batch only loses its way to go on.
    private func write(_ report: JSON, as key: FileStore.Key) {
        store.keep(Data(report.text(isPretty: false).utf8), as: key, waitsForDisk: false)
    }
}

extension CompositionEngine {
    package nonisolated func receipt(for renditions: [Rendition]) throws -> Receipt {
        try Receipt(renditions, store: resources.store)
    }
}
