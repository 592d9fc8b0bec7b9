import FoundationEssentials
import Glibc
import HalationProjects

extension Project {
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
            error?.message, kind?.name, size?.description, duration?.inWords,
            isLinked ? url.map { "linked to \($0.displayPath)" } : nil,
        ]
        return [
            isMissing ? "missing" : state.name, name,
            details.compactMap(\.self).joined(separator: ", "),
        ]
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
