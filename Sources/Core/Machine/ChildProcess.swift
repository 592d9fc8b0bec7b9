import CHalationPOSIX
import Glibc

/// Another program, found on the `PATH` and started with no shell in between. Its methods block.
package final class ChildProcess: Sendable {
    private let id: pid_t
    /// This side of its pipe, until that is closed.
    private let end: Guarded<Int32?>

    /// Which of the program's streams a pipe leads to. The others are this process's own.
    package enum Pipe {
        /// Standard input, which `descriptor` writes to.
        case input
        /// Standard output and standard error, which `readOutput` reads.
        case output
    }

    /// A program that cannot be started is an error with the given code.
    package init(_ command: [String], pipe kind: Pipe, orFailWith code: HalationError.Code) throws {
        var ends: [Int32] = [0, 0]
        guard pipe(&ends) == 0 else { throw HalationError(code, doing: "make a pipe", file: nil) }
        for end in ends { _ = fcntl(end, F_SETFD, FD_CLOEXEC) }
        let (own, theirs) = kind == .input ? (ends[1], ends[0]) : (ends[0], ends[1])
        defer { close(theirs) }
        var actions = posix_spawn_file_actions_t()
        posix_spawn_file_actions_init(&actions)
        defer { posix_spawn_file_actions_destroy(&actions) }
        for stream in kind == .input ? [STDIN_FILENO] : [STDOUT_FILENO, STDERR_FILENO] {
            posix_spawn_file_actions_adddup2(&actions, theirs, stream)
        }
        // A child would inherit the signals that this thread blocks, and those that Halation
        // ignores. SIGINT stays ignored: after Ctrl-C, it is for Halation to end its children.
        var (attributes, none, usual) = (posix_spawnattr_t(), sigset_t(), sigset_t())
        for number in [SIGTERM, SIGPIPE, SIGXFSZ] { sigaddset(&usual, number) }
        posix_spawnattr_init(&attributes)
        defer { posix_spawnattr_destroy(&attributes) }
        posix_spawnattr_setsigmask(&attributes, &none)
        posix_spawnattr_setsigdefault(&attributes, &usual)
        posix_spawnattr_setflags(&attributes, Int16(POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF))
        let words = command.map { strdup($0) }
        defer { for word in words { free(word) } }
        var id = pid_t()
        let status = posix_spawnp(
            &id, command[0], &actions, &attributes, words + [nil], halation_environment())
        guard status == 0 else {
            close(own)
            throw HalationError(code, doing: "start \(command[0])", file: nil, errno: status)
        }
        (self.id, end) = (id, Guarded(own))
    }

    deinit {
        closePipe()
    }

    /// This side of the pipe, or -1 once that is closed.
    package var descriptor: Int32 { end.current ?? -1 }

    /// All that it prints, once it has closed its output.
    package func readOutput() throws -> String {
        try String(readingToEndOf: descriptor, limit: 16 << 20)
    }

    package func closePipe() {
        end.withLock { end in
            if let end { close(end) }
            end = nil
        }
    }

    /// Asks it to end. It must not have been waited for.
    package func terminate() {
        kill(id, SIGTERM)
    }

    /// Its exit status once it has ended, or 128 plus the number of the signal that ended it.
    @discardableResult
    package func wait() -> Int32 {
        var status: Int32 = 0
        while waitpid(id, &status, 0) < 0, errno == EINTR {}
        return status & 0x7F == 0 ? status >> 8 : 128 + status & 0x7F
    }
}
