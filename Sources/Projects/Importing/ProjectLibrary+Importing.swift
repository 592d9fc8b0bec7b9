import FoundationEssentials

extension ProjectLibrary {
    /// Imports files, and those in folders, and gives what became of each. One that fails does not
    /// stop the rest. A timeline stands for the files that it names.
    ///
    /// - Parameters:
    ///   - linking: Whether to use the files where they are. Otherwise they are copied into the
    ///     library, once for equal content, and the originals may go.
    ///   - appending: Whether to add them to the timeline too, as one undo step: videos, stills
    ///     and timelines as clips, and sounds and subtitles as layers.
    ///   - progress: Called on the importing thread.
    @discardableResult
    public func importMedia(
        _ urls: [URL], into id: Project.ID, linking: Bool = false, appending: Bool = true,
        progress: @escaping @Sendable (ImportProgress) -> Void = { _ in }
    ) async throws -> [ProjectMedia] {
        var films: [URL: Result<GatheredTimeline, HalationError>] = [:]
        for url in urls where url.isTimeline {
            films[url] = try await gathering(url)
        }
        return try await Importer.run(in: self) { [self, films] importer in
            let items = try urls.flatMap { try files(at: $0, in: importer.group) }.map {
                url -> (film: GatheredTimeline?, files: [Importer.File]) in
                switch films[url] {
                case .success(let film): (film, film.files)
                case .failure(let fault): (nil, [Importer.File(url: url.settled, fault: fault)])
                case nil: (nil, [Importer.File(url: url.settled)])
                }
            }
            let media = try importer.load(
                items.flatMap(\.files), into: id, linking: linking, progress: progress)
            var rest = media[...]
            let additions = items.map { film, files in
                let own = Array(rest.prefix(files.count))
                rest.removeFirst(own.count)
                return film.map { Addition.film($0, own) } ?? .mediaItem(own[0])
            }
            if appending { try append(additions, to: id) }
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
            let item = try importer.receive(name, into: id, from: next)
            if appending { try append([.mediaItem(item)], to: id) }
            return item
        }
    }

    private enum Addition {
        case mediaItem(ProjectMedia)
        /// A timeline, and what became of its files.
        case film(GatheredTimeline, [ProjectMedia])
    }

    /// A timeline's faults are found before anything of it is copied.
    private func gathering(_ url: URL) async throws -> Result<GatheredTimeline, HalationError> {
        do {
            var timeline = try Timeline(contentsOf: url)
            _ = try await engine.build(timeline)
            timeline.title = timeline.title ?? url.lastPathComponent
            return .success(try GatheredTimeline(timeline, engine: engine))
        } catch let error as HalationError {
            let cause =
                error.file == url.displayPath ? [error.place, error.message] : [error.description]
            return .failure(
                HalationError(error.code, cause.compactMap(\.self).joined(separator: ": ")))
        }
    }

    /// The file itself, or those in a folder.
    private func files(at url: URL, in group: ThreadGroup) throws -> [URL] {
        guard url.entries != nil else { return [url] }
        let found = try url.descendants(
            outside: layout.url, group: group, select: Footage.select(_:in:))
        guard !found.isEmpty else {
            throw HalationError(
                .unreadableFile, "there is nothing to import in it", file: url.displayPath)
        }
        return found
    }

    private func append(_ additions: [Addition], to id: Project.ID) throws {
        try transaction { catalog in
            let project = try catalog.editable(id)
            var timeline = try catalog.project(id).timeline
            // Songs play one after another, from the film's start.
            var start: Time = 0
            for addition in additions {
                if case .film(let film, let media) = addition, media.allSatisfy({ $0.url != nil }) {
                    timeline.clips.append(Clip(timeline: film.timeline(using: media)))
                }
                guard case .mediaItem(let item) = addition,
                    var clip = item.url.map({ Clip(source: $0) })
                else { continue }
                if item.kind == .sound {
                    clip.at = start
                    start = start + (item.duration ?? 0)
                }
                if [.video, .still].contains(item.kind) { timeline.clips.append(clip) }
                if [.sound, .subtitles].contains(item.kind) { timeline.layers.append(clip) }
            }
            try catalog.push(Step(timeline, in: layout), onto: project)
        }
    }
}
