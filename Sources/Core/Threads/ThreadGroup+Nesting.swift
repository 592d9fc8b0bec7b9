extension ThreadGroup {
    /// Runs `body` with a group of its own, and returns once that group's threads have ended.
    /// Stopping this group stops that one, but a failure in there leaves this one free to go on.
    package func nested(_ body: (ThreadGroup) throws -> Void) throws {
        let inner = ThreadGroup()
        // Nothing is ever pushed. It ends with `body`, or throws when this group is stopped.
        let cancellation: BoundedQueue<Never> = makeQueue(capacity: 1)
        defer { cancellation.finish() }
        spawn("watch") {
            do {
                _ = try cancellation.pop()
            } catch {
                inner.fail(with: error)
            }
        }
        do {
            try checkCancellation()
            try body(inner)
        } catch {
            inner.fail(with: error)
        }
        try inner.join()
    }
}
