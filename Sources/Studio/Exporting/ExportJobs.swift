import FoundationEssentials
import Halation
import HalationJSON
import HalationProjects

/// The exports that run in the server, whatever becomes of the tab that started them.
///
/// A project has one file for each preset. A finished export is just that file, so it outlasts the
/// server too.
final class ExportJobs: Sendable {
    struct Key: Hashable {
        let project: Project.ID
        let preset: ExportPreset
    }

    private struct Job {
        let task: Task<Void, Never>
        var progress: ExportProgress?
    }

    private let engine: CompositionEngine
    private let folder: URL
    private let state = Guarded((running: [Key: Job](), failures: [Key: HalationError]()))

    init(engine: CompositionEngine, folder: URL) {
        (self.engine, self.folder) = (engine, folder)
    }

    func file(_ key: Key) -> URL {
        folder.appending(path: "\(key.project)-\(key.preset).\(key.preset.fileExtension)")
    }

    /// Starts an export, unless it runs already. The last one's file stays until this is done.
    func start(_ key: Key, build: @escaping @Sendable () async throws -> Composition) {
        state.withLock { state in
            guard state.running[key] == nil else { return }
            state.failures[key] = nil
            state.running[key] = Job(task: Task { await run(key, build: build) })
        }
    }

    private func run(_ key: Key, build: () async throws -> Composition) async {
        var settings = ExportSettings()
        (settings.encoding.codec, settings.replaces) = (key.preset.codec, true)
        let started = Date()
        do {
            try FileManager.default.createDirectory(
                at: folder, withIntermediateDirectories: true,
                attributes: [.posixPermissions: 0o700])
            try await engine.export(build(), to: file(key), settings: settings) {
                [state] progress in
                state.withLock { $0.running[key]?.progress = progress }
            }
            // The file has the project as it was then, which tells whether it is out of date.
            try FileManager.default.setAttributes(
                [.modificationDate: started], ofItemAtPath: file(key).path)
        } catch is CancellationError {
        } catch {
            state.withLock { $0.failures[key] = HalationError(error) }
        }
        state.withLock { $0.running[key] = nil }
    }

    /// Stops an export, waits for it to clear up, and gives how it then stands.
    @discardableResult
    func cancel(_ key: Key) async -> JSON {
        let task = state.current.running[key]?.task
        task?.cancel()
        await task?.value
        return json(key)
    }

    func cancelAll() async {
        for key in state.current.running.keys { await cancel(key) }
    }

    @discardableResult
    func remove(_ key: Key) async -> JSON {
        await cancel(key)
        state.withLock { $0.failures[key] = nil }
        try? FileManager.default.removeItem(at: file(key))
        return json(key)
    }

    func list(of project: Project.ID) -> [JSON] {
        ExportPreset.allCases.map { json(Key(project: project, preset: $0)) }
    }

    /// How an export stands.
    func json(_ key: Key) -> JSON {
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
        if let error = state.failures[key] {
            return head + JSON(["state": "failed", "error": error])
        }
        guard let facts = try? FileManager.default.attributesOfItem(atPath: file(key).path) else {
            return head + JSON(["state": "none"])
        }
        return head
            + JSON([
                "state": "done", "bytes": try? InputFile(file(key)).byteCount,
                "started": facts[.modificationDate] as? Date,
            ])
    }
}
