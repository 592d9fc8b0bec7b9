import FoundationEssentials

extension NestedTimelines {
    /// Probes each source once, several at a time. The error names all that cannot be used.
    func probeMedia(
        with resources: EngineResources, in group: ThreadGroup
    ) throws -> [URL: SourceInfo] {
        let pending = Guarded(media.map(\.url)[...])
        let results = Guarded<[URL: Result<SourceInfo, HalationError>]>([:])
        for _ in 0..<min(resources.settings.threads, media.count, 16) {
            group.spawn("probe") {
                while let url = pending.withLock({ $0.popFirst() }) {
                    try group.checkCancellation()
                    do {
                        let info = try resources.probe(url)
                        results.withLock { $0[url] = .success(info) }
                    } catch let error as HalationError {
                        results.withLock { $0[url] = .failure(error) }
                    }
                }
            }
        }
        try group.join()
        let found = results.current
        let faults = media.compactMap { url, fileName, place -> HalationError? in
            guard case .failure(let error) = found[url] else { return nil }
            guard let fileName else { return error }
            return HalationError(error.code, error.description, file: fileName, place: place)
        }
        guard var fault = faults.first else { return try found.mapValues { try $0.get() } }
        fault.message += faults.dropFirst().map { "\n\($0)" }.joined()
        throw fault
    }
}
