import CHalationPOSIX
import Glibc

/// The process's environment variables, which other threads and libraries read at any time.
package enum Environment {
    private static let writing = Guarded(())

    /// Sets a variable that is not set yet. `setenv` may free the list while another thread is
    /// reading it or starting a program, so this makes a new list and leaves the old one.
    package static func setDefault(_ name: String, to value: String) {
        writing.withLock { _ in
            guard getenv(name) == nil else { return }
            let old = sequence(first: halation_environment(), next: { $0?.successor() })
            let entries = old.lazy.map { $0?.pointee }.prefix { $0 != nil }
            let list = Array(entries) + [strdup("\(name)=\(value)"), nil]
            let new = UnsafeMutablePointer<UnsafeMutablePointer<CChar>?>.allocate(
                capacity: list.count)
            new.initialize(from: list, count: list.count)
            halation_set_environment(new)
        }
    }
}
