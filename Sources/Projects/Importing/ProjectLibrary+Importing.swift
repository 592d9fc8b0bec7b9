import FoundationEssentials

extension ProjectLibrary {
    /// Imports files, and those in folders, and gives what became of each. One that fails does not
    /// stop the rest.
    ///
    /// - Parameters:
    ///   - linking: Whether to use the files where they lie. Otherwise they are copied into the
    ///     library, once for equal content, and the originals may go.
    ///   - appending: Whether to add them to the timeline too, as one undo step: videos and stills
    ///     as clips, and sounds and subtitles as layers.
    ///   - progress: Called on the importing thread.
    @discardableResult
    public func importMedia(
        _ urls: [URL], into id: Project.ID, linking: Bool = false, appending: Bool = true,
        progress: @escaping @Sendable (ImportProgress) -> Void = { _ in }
    ) async throws -> [ProjectMedia] {
        try await Importer.run(in: self) { [self] importer in
            let files = try urls.flatMap { url -> [URL] in
                guard url.entries != nil else { return [url] }
                let found = try url.descendants(outside: layout.url, group: importer.group)
                    .filter { !$0.isSidecar }
                guard !found.isEmpty else {
                    throw HalationError(
                        .unreadableFile, "there is nothing to import in it", file: url.displayPath)
                }
                return found
            }
            let media = try importer.load(
                files.map { ($0.settled, nil) }, into: id, linking: linking, progress: progress)
            if appending { try append(media, to: id) }
            return media
        }
    }

    /// Imports a file that arrives in pieces, such as an upload.
    ///
    /// `next` gives each piece, and nil after the last. It runs on a thread of its own, and may
    /// block. If it throws, so does this, and nothing is left of the file.
    @discardableResult
    public func importMedia(
        named name: String, into id: Project.ID, appending: Bool = true,
        from next: @escaping @Sendable () throws -> [UInt8]?
    ) async throws -> ProjectMedia {
        try await Importer.run(in: self) { [self] importer in
            let medium = try importer.receive(name, into: id, from: next)
            if appending { try append([medium], to: id) }
            return medium
        }
    }

    private func append(_ media: [ProjectMedia], to id: Project.ID) throws {
        try transaction { catalog in
            let project = try catalog.editable(id)
            var timeline = try catalog.project(id).timeline
            // Songs play one after another, from the film's start.
            var start: Time = 0
            for medium in media {
                guard var clip = medium.url.map({ Clip(source: $0) }) else { continue }
                if medium.kind == .sound {
                    clip.at = start
                    start = start + (medium.duration ?? 0)
                }
                if [.video, .still].contains(medium.kind) { timeline.clips.append(clip) }
                if [.sound, .subtitles].contains(medium.kind) { timeline.layers.append(clip) }
            }
            try catalog.push(Step(timeline, in: layout), onto: project)
        }
    }
}
