/// Hands items from one thread to another. A full queue blocks its producer, which is what
/// keeps an export's memory from growing with the film.
package final class BoundedQueue<Item>: Sendable {
    private struct State {
        var items: [Item] = []
        var isFinished = false
        var isCancelled = false
    }

    private let capacity: Int
    private let state = Guarded(State())

    package init(capacity: Int) {
        self.capacity = capacity
    }

    /// Adds an item once there is room.
    package func push(_ item: Item) throws(CancellationError) {
        let isCancelled = state.wait {
            $0.items.count < capacity || $0.isCancelled
        } then: { state in
            if !state.isCancelled { state.items.append(item) }
            return state.isCancelled
        }
        if isCancelled { throw CancellationError() }
    }

    /// The oldest item once there is one, or nil when no more will come.
    package func pop() throws -> Item? {
        try state.wait {
            !$0.items.isEmpty || $0.isFinished || $0.isCancelled
        } then: { state in
            if state.isCancelled { throw CancellationError() }
            return state.items.isEmpty ? nil : state.items.removeFirst()
        }
    }

    /// Says that no more items will come.
    package func finish() {
        state.withLock { $0.isFinished = true }
    }

    /// Drops what is queued, and makes every `push` and `pop` throw from now on.
    package func cancel() {
        state.withLock { $0 = State(isCancelled: true) }
    }
}
