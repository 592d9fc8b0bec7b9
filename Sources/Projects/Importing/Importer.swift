import FoundationEssentials

/// Brings files into a project, on a dedicated thread.
///
/// A copy is finished in the job's folder, claimed in the records, and moved to its place. Only
/// then is its media item ready, so a crash at any point leaves no record of a file that is not
/// whole.
struct Importer {
    /// A file to import.
    struct File {
        let url: URL
        /// What it must be, if its name is not to tell.
        var kind: ProjectMedia.Kind?
        /// Why it fails, if that is known already.
        var fault: HalationError?
    }

    let library: ProjectLibrary
    let job: Job
    let group: ThreadGroup

    /// Runs `body` as a job, and clears up after it however it ends.
    static func run<Value: Sendable>(
        in library: ProjectLibrary, _ body: @escaping @Sendable (Importer) throws -> Value
    ) async throws -> Value {
        do {
            return try await onDedicatedThread("import") { group in
                let job = try library.transaction(Job.init(in:))
                defer { job.end() }
                return try body(Importer(library: library, job: job, group: group))
            }
        } catch {
            try? await library.tidy()
            throw error
        }
    }

    /// Imports each file in turn, whatever became of the one before.
    func load(
        _ files: [File], into project: Project.ID, linking: Bool,
        progress: (ImportProgress) throws -> Void
    ) throws -> [ProjectMedia] {
        let waiting = try library.transaction { catalog in
            try catalog.editable(project)
            return try files.map(\.url).map { url in
                try catalog.startMediaItem(
                    named: url.lastPathComponent, from: url, in: project, job: job)
            }
        }
        let weights = files.map { Double(max((try? Original($0.url).byteCount()) ?? 0, 1)) }
        var (done, total) = (0.0, weights.reduce(0, +))
        return try files.enumerated().map { index, file in
            func report(_ item: ProjectMedia, bytes: Double) throws {
                let bytes = min(bytes, weights[index])
                try progress(
                    ImportProgress(
                        media: item, index: index, count: files.count,
                        fileFraction: bytes / weights[index], fraction: (done + bytes) / total))
            }
            try group.checkCancellation()
            try report(waiting[index], bytes: 0)
            var copied = 0
            let item = try settle(waiting[index]) { id in
                if let fault = file.fault { throw fault }
                let original = try Original(file.url, as: file.kind, engine: library.engine)
                let facts = try FileFacts(original)
                func advance(by count: Int) throws {
                    try group.checkCancellation()
                    copied += count
                    try report(waiting[index], bytes: Double(copied))
                }
                // A link to one of the library's own copies would break when that is removed.
                guard !linking || library.layout.path(of: file.url) != file.url.path else {
                    let facts = try facts.linking(original.files[0], progress: advance)
                    _ = try library.transaction {
                        try $0.claim(file.url.path, digest: nil, facts: facts, for: id)
                    }
                    return
                }
                try copy(original, facts: facts, for: id, progress: advance)
            }
            try report(item, bytes: .infinity)
            done += weights[index]
            return item
        }
    }

    /// Imports the bytes that `next` gives. An error from that is passed on, and leaves nothing.
    func receive(
        _ name: String, into project: Project.ID, from next: () throws -> [UInt8]?
    ) throws -> ProjectMedia {
        let item = try library.transaction { catalog in
            try catalog.startMediaItem(
                named: name, from: nil, in: catalog.editable(project).id, job: job)
        }
        let (staging, fileName) = (job.newPath(), name.asFileName)
        let copy = try PendingCopy(URL(path: fileName, in: staging))
        var hasher = ContentHasher()
        while let bytes = try next() {
            try group.checkCancellation()
            try copy.write(bytes)
            hasher.add(bytes)
        }
        try copy.finish()
        return try settle(item) { id in
            // What an uploaded shader includes is not its sender's to have copied.
            let original = try Original(URL(path: fileName, in: staging))
            try place(
                staging, holding: fileName, digest: original.digest(of: [hasher.digest]),
                facts: FileFacts(original), for: id)
        }
    }

    /// Makes a media item ready if `work` succeeds, and else failed.
    private func settle(
        _ item: ProjectMedia, _ work: (ProjectMedia.ID) throws -> Void
    ) throws -> ProjectMedia {
        do {
            try work(item.id)
            return try library.transaction { try $0.finishMediaItem(item.id) }
        } catch let error as HalationError {
            return try library.transaction { catalog in
                try catalog.failMedia(where: "id = \(item.id)", with: error)
                return item.failing(with: error)
            }
        }
    }

    private func copy(
        _ original: Original, facts: FileFacts, for id: ProjectMedia.ID,
        progress: (Int) throws -> Void
    ) throws {
        let (staging, name) = (job.newPath(), original.name(of: original.url))
        defer { try? FileManager.default.removeItem(at: staging) }
        let likeness: SQL = "digest IS NOT NULL AND fingerprint = \(facts.fingerprint)"
        let alike = try library.transaction(writes: false) {
            try $0.run("SELECT digest FROM files WHERE \(likeness)").map { $0.text("digest") }
        }
        // What the library seems to have already is only read, and so needs no room.
        if !alike.isEmpty {
            let digest = try original.digest(
                of: original.files.map { try InputFile($0).digest { try progress($0.count) } })
            if alike.contains(digest), try claim(name, digest, facts, for: id).isPresent { return }
        }
        let contents = try original.files.map { url in
            let (source, target) = (
                try InputFile(url), URL(path: original.name(of: url), in: staging)
            )
            let copy = try PendingCopy(target)
            let isClone = copy.clone(source)
            let digest = try (isClone ? InputFile(target) : source).digest { block in
                if !isClone { try copy.write(block) }
                try progress(block.count)
            }
            try copy.finish()
            return digest
        }
        try place(
            staging, holding: name, digest: original.digest(of: contents), facts: facts, for: id)
    }

    private func claim(
        _ name: String, _ digest: String, _ facts: FileFacts, for id: ProjectMedia.ID
    ) throws -> URL {
        let layout = library.layout
        let path = layout.path(of: URL(path: "\(digest)/\(name)", in: layout.copies))
        return layout[
            try library.transaction { try $0.claim(path, digest: digest, facts: facts, for: id) }]
    }

    /// Moves a finished copy to its place, unless an equal one is there.
    private func place(
        _ staging: URL, holding name: String, digest: String, facts: FileFacts,
        for id: ProjectMedia.ID
    ) throws {
        let (target, copies) = (try claim(name, digest, facts, for: id), library.layout.copies)
        let home = URL(path: digest, in: copies)
        try copies.makeFolder()
        try library.transaction { _ in
            guard !target.isPresent else { return }
            // Equal content may have come under another name before.
            if target.path != URL(path: name, in: home).path {
                try URL(path: name, in: staging).move(
                    to: URL(path: target.lastPathComponent, in: staging))
                try staging.syncFolder()
            }
            if home.exists { try home.move(to: job.newPath()) }
            try staging.move(to: home)
        }
        try copies.syncFolder()
    }
}
