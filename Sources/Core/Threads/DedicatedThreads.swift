import CHalationPOSIX
import Glibc

private final class ThreadStart {
    let name: String
    var body: (() throws -> Void)?
    let completion: ((any Error)?) -> Void

    init(
        _ name: String, _ body: @escaping () throws -> Void,
        _ completion: @escaping ((any Error)?) -> Void
    ) {
        self.name = name
        self.body = body
        self.completion = completion
    }

    /// The body is released before the end is announced, so that what it held is freed by then.
    func run() {
        halation_name_thread(name)
        var failure: (any Error)?
        do {
            try body?()
        } catch {
            failure = error
        }
        body = nil
        completion(failure)
    }
}

/// Runs `body` on a new thread, and then `completion` with its error, if any.
package func startThread(
    _ name: String, _ body: @escaping @Sendable () throws -> Void,
    completion: @escaping @Sendable ((any Error)?) -> Void = { _ in }
) throws(HalationError) {
    let start = Unmanaged.passRetained(ThreadStart(name, body, completion))
    var thread = pthread_t()
    let status = pthread_create(
        &thread, nil,
        { argument in
            argument.map { Unmanaged<ThreadStart>.fromOpaque($0) }?.takeRetainedValue().run()
            return nil
        }, start.toOpaque())
    guard status == 0 else {
        start.release()
        throw HalationError(.outOfMemory, doing: "start a thread", file: nil, errno: status)
    }
    pthread_detach(thread)
}

/// Gives the calling thread, and the threads that it goes on to start, only the processor time
/// that nothing else wants. On Linux a nice value belongs to one thread.
package func yieldToAllOtherWork() {
    setpriority(__priority_which_t(PRIO_PROCESS.rawValue), 0, 19)
}

/// Runs blocking work away from the actor and the shared pool. Cancelling the task stops the group.
package func onDedicatedThread<Value: Sendable>(
    _ name: String, _ body: @escaping @Sendable (ThreadGroup) throws -> Value
) async throws -> Value {
    let group = ThreadGroup()
    return try await withTaskCancellationHandler {
        try await withCheckedThrowingContinuation { continuation in
            do {
                try startThread(name) { continuation.resume(with: Result { try body(group) }) }
            } catch {
                continuation.resume(throwing: error)
            }
        }
    } onCancel: {
        group.fail(with: CancellationError())
    }
}
