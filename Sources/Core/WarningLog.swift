/// Collects the warnings of one job, from any thread.
package final class WarningLog: Sendable {
    private struct Subject: Hashable {
        let code: HalationError.Code
        let file: String?
        let place: String?
    }

    private struct State {
        var all: [HalationError] = []
        var messages: [Subject: [String]] = [:]
    }

    private let isStrict: Bool
    private let state = Guarded(State())

    /// In a strict job, a warning about the input is an error.
    package init(isStrict: Bool = false) {
        self.isStrict = isStrict
    }

    /// In the order in which they arose.
    package var all: [HalationError] { state.withLock { $0.all } }

    /// What has been said with one code of a file as a whole.
    package func messages(_ code: HalationError.Code, about file: String) -> [String] {
        state.withLock { $0.messages[Subject(code: code, file: file, place: nil)] ?? [] }
    }

    package func add(_ warning: HalationError?) throws {
        guard let warning else { return }
        if isStrict, warning.code.blamesInput { throw warning }
        let subject = Subject(code: warning.code, file: warning.file, place: warning.place)
        state.withLock { state in
            // A badly damaged file would otherwise fill the terminal.
            let said = state.messages[subject] ?? []
            guard said.count < 3, !said.contains(warning.message) else { return }
            state.messages[subject] = said + [warning.message]
            state.all.append(warning)
        }
    }
}
