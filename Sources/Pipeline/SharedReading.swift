import HalationCore

/// Lets exports that run side by side decode each source frame once between them. It starts when
/// each has joined or left.
package final class SharedReading: Sendable {
    /// One of the exports. Only its first `join` or `leave` counts.
    package struct Member: Sendable {
        fileprivate let reading: SharedReading
        fileprivate let number: Int

        package func join(_ feed: FrameFeed) { reading.answer(number, with: feed) }
        package func leave() { reading.answer(number, with: nil) }
    }

    private let resources: EngineResources
    private let state: Guarded<(awaited: Set<Int>, feeds: [FrameFeed])>
    private let threads = ThreadGroup()

    package init(count: Int, resources: EngineResources) {
        self.resources = resources
        state = Guarded((Set(0..<count), []))
    }

    package subscript(number: Int) -> Member { Member(reading: self, number: number) }

    /// Blocks until its readers have ended, as they do soon after the exports.
    package func close() throws {
        try threads.join()
    }

    private func answer(_ number: Int, with feed: FrameFeed?) {
        let feeds: [FrameFeed] = state.withLock { state in
            guard state.awaited.remove(number) != nil else { return [] }
            if let feed { state.feeds.append(feed) }
            return state.awaited.isEmpty ? exchange(&state.feeds, with: []) : []
        }
        // At two frame rates the same reader would be sent back and forth.
        for alike in Dictionary(grouping: feeds, by: \.composition.fps).values {
            threads.spawn("plan") { [resources] in
                let pipeline = FramePipeline(for: .export, resources: resources)
                defer { pipeline.close() }
                FrameFeed.run(alike, from: pipeline)
            }
        }
    }
}
