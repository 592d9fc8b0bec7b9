import FoundationEssentials
import Halation

/// Builds a film again whenever one of its files is saved.
///
/// It polls the files by their paths, rather than use inotify. That works with editors
/// that save by renaming, through links, and on network disks.
struct Reloader: Sendable {
    let console: Console
    /// A moment before the first film's files were read.
    let start: Date
    let build: @Sendable () async throws -> Composition

    private static let pause = Duration.milliseconds(15)

    /// Hands on each new film until the task is cancelled. A broken one is reported, and left out.
    func watch(
        _ first: Composition, startingWithIt: Bool = false, use: (Composition) async throws -> Void
    ) async throws {
        var stamps = Self.stamps(of: first.inputs, asAt: start)
        if startingWithIt { try await use(first) }
        while true {
            stamps = try await change(from: stamps)
            let begun = Date.now
            var film: Composition
            do {
                film = try await build()
            } catch let error as HalationError {
                console.fail(error)
                film = try await firstGoodBuild(after: error) {
                    stamps = Self.stamps(of: stamps.keys)
                }
            }
            stamps = Self.stamps(of: film.inputs, asAt: begun).merging(stamps) { $1 }
            do {
                try await use(film)
            } catch let error as HalationError {
                console.fail(error)
            }
        }
    }

    /// The first film that builds. Its fault may be fixed in a file that no good one has named,
    /// so it is simply tried again and again.
    func firstGoodBuild(
        after fault: HalationError, beforeEachTry: () -> Void = {}
    ) async throws -> Composition {
        var (fault, pause) = (fault, Self.pause)
        while true {
            try await Task.sleep(for: max(pause, Self.pause * 5))
            let start = ContinuousClock.now
            beforeEachTry()
            do {
                return try await build()
            } catch let error as HalationError {
                if exchange(&fault, with: error) != error { console.fail(error) }
            }
            pause = (.now - start) * 10
        }
    }

    /// The files' stamps, once they have changed and then stopped changing.
    private func change(from old: [URL: FileStamp?]) async throws -> [URL: FileStamp?] {
        var latest = old
        while true {
            // Looking at a file takes a few microseconds, and a film may have thousands.
            try await Task.sleep(for: max(Self.pause, .microseconds(200 * old.count)))
            let stamps = Self.stamps(of: old.keys)
            if exchange(&latest, with: stamps) == stamps, stamps != old { return stamps }
        }
    }

    /// A file that was saved after `date`, and so perhaps during a build, gets no stamp. It then
    /// counts as changed.
    private static func stamps(
        of files: some Sequence<URL>, asAt date: Date = .distantFuture
    ) -> [URL: FileStamp?] {
        Dictionary(files.map { ($0, FileStamp($0).flatMap { $0.isLater(than: date) ? nil : $0 }) })
        { first, _ in first }
    }
}
