import FoundationEssentials
import Halation
import HalationJSON
import HalationProjects

/// The exports that run in the server, whatever becomes of the tab that started them.
///
/// A project has one file for each preset. A finished export is that file and a note of what it
/// was made from, so it outlasts the server too.
final class ExportJobs: Sendable {
    struct Key: Hashable {
        let project: Project.ID
        let preset: ExportPreset

        fileprivate var name: String { "\(project)-\(preset)" }
    }

    /// What some exports are to write, in the order of their keys.
    struct Work {
        let renditions: [Rendition]
        /// It differs once anything that the film is made from has changed.
        let fingerprint: String
    }

    private struct Job {
        /// Exports that were started together share one.
        let task: Task<Void, Never>
        var progress: ExportProgress?
    }

    private let engine: CompositionEngine
    private let ahead: AheadJob
    private let folders: Studio.Folders
    private let state = Guarded((running: [Key: Job](), failures: [Key: HalationError]()))

    init(engine: CompositionEngine, ahead: AheadJob, folders: Studio.Folders) {
        (self.engine, self.ahead, self.folders) = (engine, ahead, folders)
    }

    func file(_ key: Key) -> URL {
        folders.exports.appending(path: "\(key.name).\(key.preset.container)")
    }

    private func fingerprintNote(_ key: Key) -> URL {
        folders.state.appending(path: "\(key.name).edition")
    }

    /// It is left behind by an export that ends with the server.
    private func runningNote(_ key: Key) -> URL {
        folders.state.appending(path: "\(key.name).running")
    }

    /// Starts those of some exports that do not run already, which then decode the film once.
    /// The last file of each stays until its new one is done.
    func start(_ keys: [Key], prepare: @escaping @Sendable ([Key]) async throws -> Work) {
        state.withLock { state in
            let idle = keys.filter { state.running[$0] == nil }
            guard !idle.isEmpty else { return }
            let job = Job(task: Task { await run(idle, prepare: prepare) })
            for key in idle { (state.running[key], state.failures[key]) = (job, nil) }
        }
    }

    private func run(_ keys: [Key], prepare: ([Key]) async throws -> Work) async {
        let (started, pause) = (Date(), ahead.pause())
        defer { withExtendedLifetime(pause) {} }
        var failure: HalationError?
        do {
            try folders.exports.makePrivateFolder()
            for key in keys { try runningNote(key).writePrivately(Data()) }
            let work = try await prepare(keys)
            try await write(Array(zip(keys, work.renditions)))
            for key in keys {
                try fingerprintNote(key).writePrivately(Data(work.fingerprint.utf8))
                try FileManager.default.setAttributes(
                    [.modificationDate: started], ofItemAtPath: file(key).path)
            }
        } catch is CancellationError {
        } catch {
            failure = HalationError(error)
        }
        for key in keys {
            if !Task.isCancelled { try? FileManager.default.removeItem(at: runningNote(key)) }
            state.withLock { ($0.running[key], $0.failures[key]) = (nil, failure) }
        }
    }

    private func write(_ outputs: [(key: Key, rendition: Rendition)]) async throws {
        for (key, own) in outputs where key.preset.isStill {
            let still = try await engine.frame(of: own.composition, at: own.settings.start)
            try await onDedicatedThread("still") { _ in
                try still.write(to: own.output, replacing: true)
            }
        }
        let films = outputs.filter { !$0.key.preset.isStill }
        guard !films.isEmpty else { return }
        try await engine.export(films.map(\.rendition)) { [state] index, progress in
            state.withLock { $0.running[films[index].key]?.progress = progress }
        }
    }

    /// Stops an export and those that were started with it, or else forgets that it failed.
    func cancel(_ key: Key) async {
        let running = state.current.running
        let task = running[key]?.task
        task?.cancel()
        await task?.value
        for key in [key] + running.filter({ $1.task == task }).keys {
            state.withLock { $0.failures[key] = nil }
            try? FileManager.default.removeItem(at: runningNote(key))
        }
    }

    /// Stops all exports, which the next server then says were cut off.
    func interruptAll() async {
        for job in state.current.running.values {
            job.task.cancel()
            await job.task.value
        }
    }

    func remove(_ key: Key) async {
        await cancel(key)
        for url in [file(key), fingerprintNote(key)] {
            try? FileManager.default.removeItem(at: url)
        }
    }

    /// An export's state, with its progress, its error or its file's size. `fingerprint` gives the
    /// project's present one, and is called only for an export that is done.
    func json(_ key: Key, fingerprint: () async -> String?) async -> JSON {
        let (preset, state) = (key.preset, state.current)
        let head = JSON(["preset": preset.name, "title": preset.title, "summary": preset.summary])
        if let job = state.running[key] {
            // The first moments go to opening files and encoders, and say little of the rest.
            let left = job.progress.flatMap { $0.report.seconds > 1 ? $0.secondsLeft : nil }
            return head
                + JSON([
                    "state": "running", "fraction": job.progress?.fraction ?? 0,
                    "secondsLeft": left,
                ])
        }
        let cutOff = HalationError(.interrupted, "the studio stopped before this export was done")
        if let error = state.failures[key] ?? (runningNote(key).exists ? cutOff : nil) {
            return head + JSON(["state": "failed", "error": error])
        }
        guard let facts = try? FileManager.default.attributesOfItem(atPath: file(key).path) else {
            return head + JSON(["state": "none"])
        }
        let made = (try? InputFile.text(at: fingerprintNote(key), limit: 1 << 10)) ?? ""
        return await head
            + JSON([
                "state": "done", "bytes": try? InputFile(file(key)).byteCount,
                "started": facts[.modificationDate] as? Date, "old": fingerprint() != made,
            ])
    }
}
