import FoundationEssentials

/// A timeline that is to be imported, with its nested films inline, and the files that it leads to.
struct GatheredTimeline {
    private(set) var files: [Importer.File] = []
    private let timeline: Timeline
    /// For each of its references that leads to a file, that file's index.
    private var places: [FileReference: Int] = [:]

    init(_ original: Timeline, engine: CompositionEngine) throws {
        timeline = try NestedTimelines(original).conformed { try? SourceInfo(probing: $0) }
            .inlined()
        let effects = engine.library(beside: timeline.baseFolder)
        var indices: [URL: Int] = [:]
        for (reference, _) in timeline.references {
            // An effect may also lie in one of the engine's folders.
            let found =
                reference.role == .effect
                ? try? effects.moved(to: reference.folder).definition(named: reference.text).url
                : reference.file
            guard let url = found?.settled, reference.role == .source || url.exists else {
                continue
            }
            if indices[url] == nil {
                indices[url] = files.count
                files.append(Importer.File(url: url, kind: reference.role.kind))
            }
            places[reference] = indices[url]
        }
    }

    /// The timeline with what became of each of its `files` in that file's place.
    func timeline(using media: [ProjectMedia]) -> Timeline {
        timeline.rewritingReferences { reference in
            places[reference].flatMap { media[$0].url?.path } ?? reference.text
        }
    }
}

extension FileReference.Role {
    /// What a file in this role must be. Nil leaves it to the file.
    fileprivate var kind: ProjectMedia.Kind? {
        switch self {
        case .effect, .inputLut: .effect
        case .font: .font
        case .source, .parameter: nil
        }
    }
}
