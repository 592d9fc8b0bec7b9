/// Remembers the results of a costly function, and forgets the least recently used.
package final class Memo<Key: Hashable & Sendable, Value: Sendable>: Sendable {
    private let capacity: Int
    private let state = Guarded((clock: 0, entries: [Key: Entry]()))

    private struct Entry {
        var lastUse = 0
        let value = Guarded<Value?>(nil)
    }

    package init(capacity: Int) {
        self.capacity = capacity
    }

    /// The value for `key`. Threads that ask for the same key at once make it only once.
    package func value(for key: Key, orMake make: () throws -> Value) rethrows -> Value {
        let slot = state.withLock { state in
            state.clock += 1
            state.entries[key, default: Entry()].lastUse = state.clock
            if state.entries.count > capacity,
                let oldest = state.entries.min(by: { $0.value.lastUse < $1.value.lastUse })
            {
                state.entries[oldest.key] = nil
            }
            return state.entries[key, default: Entry()].value
        }
        return try slot.withLock { known in
            let value = try known ?? make()
            known = value
            return value
        }
    }
}
