import Glibc

/// A value behind a lock, with a way to wait until it changes.
///
/// A POSIX mutex protects the value. `Synchronization.Mutex` has no condition variable.
package final class Guarded<Value>: @unchecked Sendable {
    private var value: Value
    private let mutex = UnsafeMutablePointer<pthread_mutex_t>.allocate(capacity: 1)
    private let changed = UnsafeMutablePointer<pthread_cond_t>.allocate(capacity: 1)

    package init(_ value: Value) {
        self.value = value
        pthread_mutex_init(mutex, nil)
        pthread_cond_init(changed, nil)
    }

    deinit {
        pthread_cond_destroy(changed)
        pthread_mutex_destroy(mutex)
        changed.deallocate()
        mutex.deallocate()
    }

    /// A copy of the value as it is now.
    package var current: Value {
        pthread_mutex_lock(mutex)
        defer { pthread_mutex_unlock(mutex) }
        return value
    }

    /// Runs `body` with the lock held, and then wakes all who wait.
    package func withLock<Result>(_ body: (inout Value) throws -> Result) rethrows -> Result {
        try wait(until: { _ in true }, then: body)
    }

    /// Blocks until `isReady` holds, and runs `body` before anyone can change that.
    package func wait<Result>(
        until isReady: (Value) -> Bool, then body: (inout Value) throws -> Result
    ) rethrows -> Result {
        pthread_mutex_lock(mutex)
        defer {
            pthread_cond_broadcast(changed)
            pthread_mutex_unlock(mutex)
        }
        while !isReady(value) {
            pthread_cond_wait(changed, mutex)
        }
        return try body(&value)
    }
}
