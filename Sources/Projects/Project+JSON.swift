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
    package var json: JSON {
        summary.json
            + JSON(["layers": timeline.layers.count, "canUndo": canUndo, "canRedo": canRedo])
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
