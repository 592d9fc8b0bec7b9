import FoundationEssentials
import HalationJSON

// What `halation project --json` prints, and what the studio's API answers.

extension ProjectSummary: JSONWritable {
    package var json: JSON {
        JSON([
            "id": id, "title": title, "created": created, "modified": modified,
            "deleted": deleted?.json ?? .null, "revision": revision, "clips": clipCount,
        ])
    }
}

extension Project: JSONWritable {
    package var json: JSON { json(layerCount: timeline.layers.count) }

    fileprivate func json(layerCount: Int) -> JSON {
        summary.json + JSON(["layers": layerCount, "canUndo": canUndo, "canRedo": canRedo])
    }
}

extension ProjectLibrary {
    /// A project with its timeline as it is stored. For a long film, that is much quicker than
    /// reading it into a `Timeline` and writing it again.
    package func jsonWithTimeline(of id: Project.ID) async throws -> JSON {
        try await read { catalog in
            let project = try catalog.project(id, timeline: Timeline(clips: []))
            let timeline = try JSON(parsing: catalog.text(ofStep: project.summary.step, in: id))
            let count = if case .array(let layers) = timeline["layers"] { layers.count } else { 0 }
            return project.json(layerCount: count) + JSON(["timeline": timeline])
        }
    }
}

extension ProjectMedia: JSONWritable {
    package var json: JSON {
        JSON([
            "id": id, "name": name, "state": state.name, "error": error?.json ?? .null,
            "path": url?.path.json ?? .null, "linked": isLinked, "missing": isMissing,
            "kind": kind?.name.json ?? .null, "duration": duration?.seconds.json ?? .null,
            "width": size?.width.json ?? .null, "height": size?.height.json ?? .null,
            "sound": hasSound, "bytes": byteCount,
        ])
    }
}

extension Date: JSONWritable {
    package var json: JSON { ISO8601Format().json }
}
