import CHalationPOSIX
import FoundationEssentials
import Glibc
import HalationCore

/// Another program, started with no shell in between. What it prints is kept in files, so that it
/// never waits for a reader.
package final class Subprocess {
    /// How a program ended, what it printed, and what it cost.
    package struct Outcome: Sendable {
        /// The exit status, or 128 plus the number of the signal that ended it.
        package let status: Int32
        package let bytes: [UInt8]
        package let errors: String
        package let seconds: Double
        package let processorSeconds: Double
        package let peakBytes: Int

        package var output: String { String(decoding: bytes, as: UTF8.self) }
    }

    package struct Failure: Error, CustomStringConvertible {
        package let description: String

        package init(_ description: String) {
            self.description = description
        }
    }

    private var id = pid_t()
    private let streams: Workspace
    private let start = ContinuousClock.now

    /// `environment` is added to this process's own.
    package init(
        _ command: [String], in folder: URL, environment: [String: String] = [:], input: String = ""
    ) throws {
        streams = try Workspace()
        var actions = posix_spawn_file_actions_t()
        posix_spawn_file_actions_init(&actions)
        defer { posix_spawn_file_actions_destroy(&actions) }
        posix_spawn_file_actions_addopen(
            &actions, 0, try streams.write("0", input).path, O_RDONLY, 0)
        for descriptor: Int32 in 1...2 {
            posix_spawn_file_actions_addopen(
                &actions, descriptor, streams["\(descriptor)"].path, O_WRONLY | O_CREAT, 0o600)
        }
        // Threads of the concurrency runtime block signals, and a child would inherit that.
        var (attributes, none) = (posix_spawnattr_t(), sigset_t())
        posix_spawnattr_init(&attributes)
        defer { posix_spawnattr_destroy(&attributes) }
        posix_spawnattr_setsigmask(&attributes, &none)
        posix_spawnattr_setflags(&attributes, Int16(POSIX_SPAWN_SETSIGMASK))
        let words = (["env", "-C", folder.path] + environment.map { "\($0)=\($1)" } + command).map {
            strdup($0)
        }
        defer { for word in words { free(word) } }
        let status = posix_spawnp(
            &id, "env", &actions, &attributes, words + [nil], halation_environment())
        guard status == 0 else { throw Failure("cannot start \(command[0]): error \(status)") }
    }

    package func send(_ signal: Int32) {
        kill(id, signal)
    }

    /// What it has printed to standard error so far.
    package var errors: String { (try? String(decoding: streams.bytes("2"), as: UTF8.self)) ?? "" }

    package func wait() throws -> Outcome {
        var (status, usage) = (Int32(), rusage())
        while wait4(id, &status, 0, &usage) < 0, errno == EINTR {}
        return Outcome(
            status: status & 0x7F == 0 ? status >> 8 : 128 + status & 0x7F,
            bytes: try streams.bytes("1"),
            errors: errors, seconds: (.now - start).seconds,
            processorSeconds: [usage.ru_utime, usage.ru_stime].reduce(0) {
                $0 + Double($1.tv_sec) + Double($1.tv_usec) / 1e6
            },
            peakBytes: usage.ru_maxrss * 1_024)
    }
}
