// Makes a project of the middle two seconds of each clip, in sepia, and exports it:
//
//     swift run -c release highlights OUTPUT CLIP...

import Foundation
import HalationProjects

let files = CommandLine.arguments.dropFirst().map { URL(filePath: $0) }
guard let output = files.first, files.count > 1 else {
    print("usage: highlights OUTPUT CLIP...")
    exit(2)
}

do {
    let engine = CompositionEngine()
    let library = try await ProjectLibrary(engine: engine)
    let project = try await library.create("Highlights")
    let media = try await library.importMedia(
        Array(files.dropFirst()), into: project.id, appending: false)

    var timeline = project.timeline
    for medium in media {
        if let error = medium.error { throw error }
        guard let url = medium.url, let duration = medium.duration else { continue }
        let start = max(duration / 2 - 1, 0)
        timeline.clips.append(
            Clip(source: url, in: start, out: min(start + 2, duration), effects: [Effect("sepia")]))
    }
    try await library.save(timeline, to: project.id, basedOn: project.revision)

    let composition = try await engine.build(timeline)
    for try await progress in engine.exporting(composition, to: output) {
        print("\(Int(progress.fraction * 100))%")
    }
    print("Wrote \(output.lastPathComponent). `halation studio` opens the project.")
} catch let error as HalationError {
    print("error: \(error)")
    exit(1)
}
