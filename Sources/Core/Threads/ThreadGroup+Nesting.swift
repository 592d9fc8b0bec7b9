extension ThreadGroup {
    /// Runs `body` with a group of its own, and returns once that group's threads have ended.
    /// Stopping this group stops that one, but a failure in there leaves this one free to go on.
    package func nested(_ body: (ThreadGroup) throws -> Void) throws {
        let inner = ThreadGroup()
        let lifeline: BoundedQueue<Never> = makeQueue(capacity: 1)
        defer { lifeline.finish() }
        spawn("watch") {
            do {
                _ = try lifeline.pop()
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
