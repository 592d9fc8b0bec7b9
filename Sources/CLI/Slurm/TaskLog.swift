import FoundationEssentials
import Glibc
import Halation

/// What the end of a task's log says.
struct TaskLog {
    /// How many frames the task has done, and whether those are all.
    private(set) var frameCount = 0
    private(set) var isDone = false
    private(set) var error: String?

    init(_ url: URL) {
        guard let file = try? InputFile(url) else { return }
        var tail = [UInt8](repeating: 0, count: min(file.byteCount, 4_096))
        let count = pread(file.descriptor, &tail, tail.count, file.byteCount - tail.count)
        let text = String(decoding: tail.prefix(max(count, 0)), as: UTF8.self)
        let lines = text.split(separator: "\n")
        error = lines.lazy.compactMap(Self.error).first
        guard let last = lines.last(where: { $0.hasPrefix(#"{"frame":"#) && $0.hasSuffix("}") }),
            let progress = try? JSONDecoder().decode([String: Double].self, from: Data(last.utf8))
        else { return }
        frameCount = progress["frame"].flatMap(Int.init(exactly:)) ?? 0
        isDone = progress["frame"] == progress["frames"]
    }

    private static func error(in line: Substring) -> String? {
        let event = try? JSONDecoder().decode(
            [String: [String: String?]].self, from: Data(line.utf8))
        return event?["error"].map { parts in
            ["file", "place", "message"].compactMap { parts[$0] ?? nil }.joined(separator: ": ")
        }
    }
}
