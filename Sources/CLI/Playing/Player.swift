import FoundationEssentials
import Glibc
import Halation

/// A program that shows the NUT stream on its standard input.
struct Player: Choice {
    let name: String
    /// They keep its own buffering short, and state the colour space, which NUT cannot.
    private let options: [String]

    static let mpv = Player(
        name: "mpv",
        options: [
            "--msg-level=all=error", "--no-input-terminal", "--title=Halation", "--cache=no",
            "--demuxer-lavf-format=nut", "--demuxer-lavf-probe-info=no",
            "--vf-add=format=colormatrix=bt.709:colorlevels=limited", "-",
        ])
    static let ffplay = Player(
        name: "ffplay",
        options: [
            "-loglevel", "error", "-window_title", "Halation", "-autoexit", "-probesize", "32",
            "-vf", "setparams=colorspace=bt709:range=tv", "-f", "nut", "-i", "-",
        ])
    static let allCases = [mpv, ffplay]

    static func firstInstalled() throws -> Player {
        let folders = (ProcessInfo.processInfo.environment["PATH"] ?? "").split(separator: ":")
        let found = allCases.first { player in
            folders.contains { access("\($0)/\(player.name)", X_OK) == 0 }
        }
        guard let found else {
            throw HalationError(
                .playerFailed, "there is no player. Install mpv or ffplay, or stream with -o -.")
        }
        return found
    }

    /// Runs the player while `stream` writes to the file that it is given, and until it has ended.
    func show<Value: Sendable>(_ stream: (URL) async throws -> Value) async throws -> Value {
        let process = try ChildProcess([name] + options, pipe: .input, orFailWith: .playerFailed)
        let outcome: Result<Value, any Error> = await withTaskCancellationHandler {
            do {
                return .success(try await stream(URL(filePath: "/dev/fd/\(process.descriptor)")))
            } catch {
                process.terminate()
                return .failure(error)
            }
        } onCancel: {
            // A paused player would otherwise hold up the write to it.
            process.terminate()
        }
        process.closePipe()
        let status = try await onDedicatedThread("player") { _ in process.wait() }
        let value = try outcome.get()
        guard status == 0 else {
            throw HalationError(.playerFailed, "\(name) ended with status \(status)")
        }
        return value
    }
}

extension HalationError.Code {
    fileprivate static let playerFailed = Self(rawValue: "player-failed")
}
