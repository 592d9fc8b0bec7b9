/// Dedicated threads for blocking work, which end together: the first failure cancels the rest.
package final class ThreadGroup: Sendable {
    private struct State {
        var running = 0
        var failure: (any Error)?
        var queues: [Watched] = []
    }

    private let state = Guarded(State())

    package init() {}

    /// Starts `body` on a thread of its own.
    package func spawn(_ name: String, _ body: @escaping @Sendable () throws -> Void) {
        state.withLock { $0.running += 1 }
        do {
            try startThread(name, body) { [self] error in
                if let error { fail(with: error) }
                state.withLock { $0.running -= 1 }
            }
        } catch {
            fail(with: error)
            state.withLock { $0.running -= 1 }
        }
    }

    /// A queue that is cancelled when the group fails, so that no thread stays blocked on it.
    package func makeQueue<Item>(capacity: Int) -> BoundedQueue<Item> {
        let queue = BoundedQueue<Item>(capacity: capacity)
        let handle = Watched(queue)
        state.withLock { state in
            if state.failure != nil { queue.cancel() }
            state.queues.removeAll { $0.queue == nil }
            state.queues.append(handle)
        }
        return queue
    }

    /// Stops the group. Only the first error is kept: later ones follow from it.
    package func fail(with error: any Error) {
        let queues = state.withLock { state in
            state.failure = state.failure ?? error
            return state.queues
        }
        for watched in queues {
            watched.queue?.cancel()
        }
    }

    /// Throws if the group has been stopped. Long loops call this.
    package func checkCancellation() throws(CancellationError) {
        if state.withLock({ $0.failure != nil }) { throw CancellationError() }
    }

    /// Blocks until every thread has ended, and throws the first failure.
    package func join() throws {
        let failure = state.wait(until: { $0.running == 0 }, then: { $0.failure })
        if let failure { throw failure }
    }
}

protocol Cancellable: AnyObject {
    func cancel()
}

extension BoundedQueue: Cancellable {}

private struct Watched {
    weak var queue: (any Cancellable)?

    init(_ queue: any Cancellable) {
        self.queue = queue
    }
}
