import Glibc

/// A value behind a lock, with a way to wait until it changes.
///
/// A POSIX mutex protects the value. `Synchronization.Mutex` has no condition variable, and the
/// thread sanitizer cannot see the kernel hand it over.
package final class Guarded<Value>: @unchecked Sendable {
    private var value: Value
    private let mutex = UnsafeMutablePointer<pthread_mutex_t>.allocate(capacity: 1)
    private let changed = UnsafeMutablePointer<pthread_cond_t>.allocate(capacity: 1)

    package init(_ value: Value) {
        self.value = value
        pthread_mutex_init(mutex, nil)
        var attributes = pthread_condattr_t()
        pthread_condattr_init(&attributes)
        pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC)
        pthread_cond_init(changed, &attributes)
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

    /// Runs `attempt` with the lock held until it is done: at once, after each change by others,
    /// and when the time that it asks for has passed. Others are woken only once it is done.
    package func poll<Result>(_ attempt: (inout Value) throws -> Attempt<Result>) rethrows -> Result
    {
        pthread_mutex_lock(mutex)
        defer {
            pthread_cond_broadcast(changed)
            pthread_mutex_unlock(mutex)
        }
        while true {
            switch try attempt(&value) {
            case .done(let result):
                return result
            case .notYet:
                pthread_cond_wait(changed, mutex)
            case .notFor(let seconds):
                var time = timespec()
                clock_gettime(CLOCK_MONOTONIC, &time)
                let nanoseconds = time.tv_nsec + Int(seconds.clamped(to: 0...3_600) * 1e9) + 1
                time.tv_sec += nanoseconds / 1_000_000_000
                time.tv_nsec = nanoseconds % 1_000_000_000
                pthread_cond_timedwait(changed, mutex, &time)
            }
        }
    }
}

/// What came of looking at a guarded value.
package enum Attempt<Result> {
    case done(Result)
    /// There is nothing to do until the value changes.
    case notYet
    /// There is nothing to do for this long, unless the value changes.
    case notFor(seconds: Double)
}
