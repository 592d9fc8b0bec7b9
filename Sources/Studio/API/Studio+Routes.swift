import Halation

extension Studio {
    /// Finds what answers a request. In `projects/ID/media/ID`, each second part is a name.
    func route(_ request: Request) async throws -> Response {
        let parts = Array(request.path.dropFirst())
        let names = parts.indices.filter { $0 % 2 == 1 }.map { parts[$0] }
        let pattern = parts.indices.map { $0 % 2 == 1 ? "*" : parts[$0].replacing("/", with: "") }
        let (id, name) = (names.first ?? "", names.last ?? "")
        func export() async throws -> ExportJobs.Key {
            try await .init(project: summary(id).id, preset: ExportPreset(named: name))
        }
        func describeExport(after work: (ExportJobs.Key) async -> Void) async throws -> Response {
            let key = try await export()
            await work(key)
            return try await Response(describe([key.preset], of: id)[0])
        }
        func presets() throws -> [ExportPreset] {
            try (request.value("presets") as String)
                .split(separator: ",", omittingEmptySubsequences: false)
                .map { try ExportPreset(named: String($0)) }
        }
        return switch "\(request.method) \(pattern.joined(separator: "/"))" {
        case "GET handover": Response(access.handover.current?.key ?? .object([]))

        case "GET projects": try await Response(library.projects())
        case "POST projects": try await Response(create(request))
        case "GET projects/*": try await contents(of: summary(id).id)
        case "PATCH projects/*": try await Response(library.rename(id, to: request.value("title")))
        case "DELETE projects/*": try await Response(delete(id))
        case "POST projects/*/duplicate": try await Response(library.duplicate(id))
        case "POST projects/*/restore": try await Response(library.restore(id))
        case "PUT projects/*/timeline": try await Response(save(request, to: id))
        case "POST projects/*/undo":
            try await contents(of: library.undo(id, basedOn: request.value("revision") as Int).id)
        case "POST projects/*/redo":
            try await contents(of: library.redo(id, basedOn: request.value("revision") as Int).id)
        case "GET projects/*/thumbnail": try await thumbnail(request, of: id)
        case "POST projects/*/frames/*": try await frame(name, request, of: id)
        case "GET projects/*/preview": try await preview(of: id)
        case "POST projects/*/loudness": try await loudness(request, of: id)

        case "POST projects/*/media": try await upload(request, into: id)
        case "DELETE projects/*/media/*": try await removeMedia(name, from: id)
        case "GET projects/*/media/*/thumbnails": try await thumbnails(of: name, in: id)
        case "GET projects/*/media/*/waveform": try await waveform(of: name, in: id)
        case "GET projects/*/media/*/cues": try await cues(of: name, in: id, request)

        case "GET effects": try await Response(sharedEffects())
        case "GET sound-effects": Response(SoundEffect.allCases)
        case "GET projects/*/effects": try await Response(importedEffects(of: id))
        case "GET effects/*": try await source(ofEffect: name)
        case "PUT effects/*": try await saveEffect(request, as: name)
        case "GET starters/*": BuiltInShaders.starter(name).map { Response(text: $0) } ?? .notFound
        case "POST drafts": try await checkDraft(request)

        case "GET projects/*/exports": try await Response(describe(ExportPreset.allCases, of: id))
        case "POST projects/*/exports":
            try await Response(startExports(presets(), of: id, request))
        case "GET projects/*/exports/*": try await describeExport { _ in }
        case "POST projects/*/exports/*":
            try await Response(startExports([export().preset], of: id, request)[0])
        case "POST projects/*/exports/*/cancel": try await describeExport(after: exports.cancel)
        case "DELETE projects/*/exports/*": try await describeExport(after: exports.remove)
        case "GET projects/*/exports/*/file": try await download(export())
        case "POST projects/*/exports/*/save": try await saveToVideos(export())

        case "GET projects/*/ahead": try await Response(ahead.json(for: summary(id)))
        case "PUT projects/*/ahead": try await renderAhead(request, for: id)
        case "DELETE projects/*/ahead": try await stopRenderingAhead(for: id)
        default: .notFound
        }
    }
}
