import FoundationEssentials
import Glibc
import HalationProjects

/// Shows how far an import has come: on one line of a terminal, or now and then in a log.
final class ImportDisplay: Sendable {
    private let console: Console
    private let shownAt = Guarded(ContinuousClock.now)

    init(_ console: Console) {
        self.console = console
    }

    @Sendable func show(_ progress: ImportProgress) {
        guard .now - shownAt.current >= .seconds(console.isInteractive ? 0.1 : 10) else { return }
        shownAt.withLock { $0 = .now }
        let line =
            "\(Int(progress.fraction * 100))%  \(progress.index + 1)/\(progress.count)  "
            + progress.media.name.printable.prefix(50)
        console.isInteractive
            ? console.note("\r\(line)\u{1B}[K", terminator: "") : console.note(line)
    }

    func clear() {
        if console.isInteractive { console.note("\r\u{1B}[K", terminator: "") }
    }
}

extension ProjectSummary {
    var facts: JSON {
        JSON([
            "id": id, "title": title, "created": created.ISO8601Format(),
            "modified": modified.ISO8601Format(), "deleted": deleted?.ISO8601Format().json ?? .null,
            "revision": revision, "clips": clipCount,
        ])
    }
}

extension Project {
    func facts(with media: [ProjectMedia]) -> JSON {
        let more = JSON([
            "layers": timeline.layers.count, "canUndo": canUndo, "canRedo": canRedo,
            "media": media.map(\.facts),
        ])
        guard case .object(let first) = summary.facts, case .object(let rest) = more else {
            return more
        }
        return .object(first + rest)
    }

    func text(with media: [ProjectMedia]) -> String {
        let rows = [
            ["title", title], ["id", id], ["created", created.localClock],
            ["modified", modified.localClock],
            [
                "timeline",
                "\(timeline.clips.count.counting("clip")), "
                    + timeline.layers.count.counting("layer"),
            ],
        ]
        return Table(rows).text + (media.isEmpty ? "" : "\n\n" + Table(media.map(\.row)).text)
    }
}

extension ProjectMedia {
    var row: [String] {
        let details = [
            failure?.message, kind?.name, size?.description, duration?.inWords,
            isLinked ? url.map { "linked to \($0.displayPath)" } : nil,
        ]
        return [
            isMissing ? "missing" : state.name, name,
            details.compactMap(\.self).joined(separator: ", "),
        ]
    }

    var facts: JSON {
        JSON([
            "id": id, "name": name, "state": state.name, "error": failure?.json ?? .null,
            "path": url?.path.json ?? .null, "linked": isLinked, "missing": isMissing,
            "kind": kind?.name.json ?? .null, "duration": duration?.seconds.json ?? .null,
            "width": size?.width.json ?? .null, "height": size?.height.json ?? .null,
            "sound": hasSound, "bytes": byteCount,
        ])
    }
}

extension Date {
    /// The day and the minute in the user's time zone.
    var localClock: String {
        var (seconds, parts) = (Int(timeIntervalSince1970), tm())
        var text = [UInt8](repeating: 0, count: 64)
        localtime_r(&seconds, &parts)
        let count = strftime(&text, 64, "%F %R", &parts)
        return String(decoding: text[..<count], as: UTF8.self)
    }
}
