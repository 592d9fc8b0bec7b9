import Dispatch
import Glibc
import Halation

/// Turns SIGINT, SIGTERM and SIGHUP into the cancellation of a task, so that it can clean up.
final class Interruption {
    private let received = Guarded<Int32?>(nil)
    private var sources: [any DispatchSourceSignal] = []

    /// Work that cannot be stopped, such as a write to a stalled pipe, is waited for this long.
    private static let gracePeriod = DispatchTimeInterval.seconds(5)

    init(cancel: @escaping @Sendable () -> Void) {
        sources = [SIGINT, SIGTERM, SIGHUP].compactMap { number in
            // SIGHUP stays ignored if it already was, as under `nohup`. `SIG_IGN` is 1.
            guard unsafeBitCast(signal(number, SIG_IGN), to: Int.self) != 1 || number != SIGHUP
            else { return nil }
            let source = DispatchSource.makeSignalSource(signal: number, queue: .global())
            source.setEventHandler { [received] in
                if received.current != nil { _exit(128 + number) }
                received.withLock { $0 = number }
                cancel()
                DispatchQueue.global().asyncAfter(deadline: .now() + Self.gracePeriod) {
                    _exit(128 + number)
                }
            }
            source.resume()
            return source
        }
    }

    /// The exit status that tells a shell of the signal, if one came.
    var exitStatus: Int32? { received.current.map { 128 + $0 } }
}
