import CHalationLibav
import Glibc
import HalationCore

/// What libav and the libraries under it print. They are silent unless asked.
package enum LibavLog {
    private struct State {
        var isVerbose = false
        /// For each thread that is listening, the first error since it began.
        var complaints: [pthread_t: String?] = [:]
    }

    private static let state = Guarded(State())

    private static let installed: Void = {
        av_log_set_callback { source, level, format, arguments in
            guard level <= AV_LOG_INFO, let arguments else { return }
            var line = [CChar](repeating: 0, count: 512)
            var namesSource: Int32 = isVerbose ? 1 : 0
            av_log_format_line2(source, level, format, arguments, &line, 512, &namesSource)
            record(String(terminated: line), isError: level <= AV_LOG_ERROR)
        }
        // SVT-AV1 prints for itself, and has no other switch.
        Environment.setDefault("SVT_LOG", to: "1")
    }()

    package static var isVerbose: Bool {
        get { state.current.isVerbose }
        set { state.withLock { $0.isVerbose = newValue } }
    }

    /// Takes the log over from libav. Whatever opens a file or a codec calls this first.
    static func install() { installed }

    /// Runs a call, and returns with its status the first error that it logged.
    static func listen(to call: () -> Int32) -> (status: Int32, complaint: String?) {
        let thread = pthread_self()
        state.withLock { $0.complaints[thread] = .some(nil) }
        let status = call()
        return (status, state.withLock { $0.complaints.removeValue(forKey: thread) ?? nil })
    }

    private static func record(_ line: String, isError: Bool) {
        state.withLock { state in
            if isError, case .some(nil) = state.complaints[pthread_self()] {
                state.complaints[pthread_self()] = line.trimmed
            }
            if state.isVerbose { _ = write(STDERR_FILENO, line, line.utf8.count) }
        }
    }
}
