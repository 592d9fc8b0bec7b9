/// Keeps costly things for reuse: asking the kernel for a fresh 4K frame takes longer than
/// rendering into it.
package final class Pool<Key: Equatable & Sendable, Item>: Sendable {
    /// An item on loan, which goes back to the pool with the last reference to the lease.
    package final class Lease {
        package let item: Item
        private let key: Key
        private let pool: Pool

        fileprivate init(_ item: Item, key: Key, pool: Pool) {
            self.item = item
            self.key = key
            self.pool = pool
        }

        deinit {
            pool.put(item, for: key)
        }
    }

    private let capacity: Int
    private let idle = Guarded<[(key: Key, item: Item)]>([])

    /// A pool that keeps at most `capacity` idle items, and frees the least recently used.
    package init(capacity: Int) {
        self.capacity = capacity
    }

    package func lease(_ key: Key, orMake make: () throws -> Item) rethrows -> Lease {
        Lease(try take(key) ?? make(), key: key, pool: self)
    }

    /// Removes the idle item for `key` that was used last, which is the likeliest to be in cache.
    package func take(_ key: Key) -> Item? {
        idle.withLock { idle in
            idle.lastIndex { $0.key == key }.map { idle.remove(at: $0).item }
        }
    }

    package func put(_ item: Item, for key: Key) {
        // The evicted item is freed after the lock is released, since that may be slow.
        _ = idle.withLock { idle -> Item? in
            idle.append((key, item))
            return idle.count > capacity ? idle.removeFirst().item : nil
        }
    }
}
