import CHalationLibav
import Glibc
import HalationCore

extension Int32 {
    /// Turns a failed call's status into an error. `detail` is what libav logged, if anything.
    @discardableResult
    package func check(
        _ code: HalationError.Code, _ action: @autoclosure () -> String, detail: String? = nil
    ) throws(HalationError) -> Int32 {
        guard self < 0 else { return self }
        let known: [Int32: HalationError.Code] = [
            -ENOSPC: .diskFull, -EDQUOT: .diskFull, -ENOMEM: .outOfMemory,
        ]
        throw HalationError(known[self] ?? code, "cannot \(action()): \(detail ?? statusText)")
    }

    var statusText: String {
        var text = [CChar](repeating: 0, count: 128)
        av_strerror(self, &text, text.count)
        return String(terminated: text).lowercased()
    }
}

/// Runs a call, and turns its failure into an error in the words that libav logged.
func attempt(
    _ code: HalationError.Code, _ action: @autoclosure () -> String, _ call: () -> Int32
) throws(HalationError) {
    let (status, complaint) = LibavLog.listen(to: call)
    try status.check(code, action(), detail: complaint)
}

/// What one of libav's allocators returned, or an error if that is nothing.
package func allocated<Pointer>(_ pointer: Pointer?) throws(HalationError) -> Pointer {
    guard let pointer else { throw HalationError(.outOfMemory, "there is no memory left") }
    return pointer
}
