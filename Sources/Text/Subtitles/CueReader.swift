import HalationCore

/// Reads SRT and WebVTT, in both of which a cue is a line of times and the text below it.
///
/// libav reads these too, but drops what looks like a tag or an escape from their text, and knows
/// neither WebVTT's regions nor its style sheets.
struct CueReader {
    private struct Timing {
        let start: Int
        let end: Int
        let settings: Substring
    }

    /// By their starts.
    private(set) var cues: [Cue] = []
    private(set) var sheet = CueStyleSheet()
    private var regions: [String: CuePlace] = [:]
    private let format: SubtitleFile.Format

    init(_ text: String, as format: SubtitleFile.Format) throws {
        self.format = format
        let lines = Array(text.lines)
        let timings = try Self.timings(in: lines)
        guard let first = timings.first else { return }
        let isNumbered = lines[..<first.line].contains { Int($0.trimmed) != nil }
        var (_, label) = read(lines[..<first.line], isNumbered: isNumbered)
        for (index, (line, timing)) in timings.enumerated() {
            let next = timings.dropFirst(index + 1).first
            let below = lines[line + 1..<(next?.line ?? lines.endIndex)]
            let (text, nextLabel) = read(below, isNumbered: isNumbered, isLast: next == nil)
            // A cue that ends before it starts lasts until the next.
            let end = timing.end < timing.start ? next?.timing.start ?? 0 : timing.end
            cues.append(cue(text, label: label, timing: timing, end: max(end, timing.start)))
            label = nextLabel
        }
        cues.sort { $0.times.lowerBound < $1.times.lowerBound }
    }

    private func cue(_ text: String, label: String?, timing: Timing, end: Int) -> Cue {
        let words = CueText(text: text, format: format, label: label, sheet: sheet)
        var cue = Cue(times: timing.start..<end) { words.markup }
        // A few SRT files give places in the pixels of a DVD, which mean nothing on this canvas.
        if format == .srt {
            cue.align = words.align
        } else if !timing.settings.isEmpty {
            cue.place = CuePlace(
                settings: timing.settings, regions: regions, isRightToLeft: words.isRightToLeft)
        }
        return cue
    }

    /// Takes apart what lies between two lines of times: one cue's text, and the next one's label.
    private mutating func read(
        _ lines: ArraySlice<Substring>, isNumbered: Bool, isLast: Bool = false
    ) -> (text: String, label: String?) {
        let lines = lines.map(\.trimmed)
        var blocks = lines.split(separator: "", omittingEmptySubsequences: false)
        var label: String?
        if format == .webVTT {
            if !isLast, blocks.count > 1, blocks.last?.count == 1 {
                label = blocks.removeLast().first
            }
            blocks = blocks.prefix(1) + blocks.dropFirst().filter { !readMetadata($0) }
        }
        var text = Array(blocks.joined())
        // A number is a cue's own text only where a blank line follows it.
        let isCounted = lines.last != "" || (isNumbered && text.count > 1 && format == .srt)
        if !isLast, label == nil, isCounted, text.last.flatMap({ Int($0) }) != nil {
            text.removeLast()
        }
        return (text.joined(separator: "\n"), label)
    }

    /// Reads a NOTE, STYLE or REGION block of WebVTT. It returns false for a cue's text.
    private mutating func readMetadata(_ block: ArraySlice<String>) -> Bool {
        let body = block.dropFirst().joined(separator: " ")
        switch block.first?.prefix(while: { !$0.isWhitespace }) {
        case "NOTE":
            break
        case "STYLE":
            sheet.add(css: body)
        case "REGION":
            let settings = CuePlace.settings(in: body[...])
            regions[settings["id"] ?? ""] = CuePlace(region: settings)
        default:
            return false
        }
        return true
    }

    /// The lines of times, with their numbers from 0.
    private static func timings(in lines: [Substring]) throws -> [(line: Int, timing: Timing)] {
        var timings: [(line: Int, timing: Timing)] = []
        for (index, line) in lines.enumerated() {
            guard let head = line.firstIndex(of: ">") else { continue }
            // Word processors turn the arrow's hyphens into a dash.
            let before = line[..<head].trimmed
            let start = before.dropLast(before.reversed().prefix { "-–— ".contains($0) }.count)
            guard start.count < before.count, start.trimmingPrefix("-").first?.isNumber == true
            else { continue }
            let after = line[head...].dropFirst().drop(while: \.isWhitespace)
            let end = after.prefix { !$0.isWhitespace }
            if let start = milliseconds(start), let stop = milliseconds(end) {
                let timing = Timing(start: start, end: stop, settings: after[end.endIndex...])
                timings.append((index, timing))
                continue
            }
            // Text may have an arrow too, but follows its times, or its times and more text.
            if timings.last?.line == index - 1 { continue }
            guard lines[..<index].suffix(2).count(where: { !$0.trimmed.isEmpty }) < 2 else {
                continue
            }
            let last = timings.last.map { Time($0.timing.start, 1_000).inWords }
            let place = last.map { "after the cue at \($0)" } ?? "in its first cue"
            throw HalationError(
                .syntax, "it breaks off \(place), at the bad times in line \(index + 1)")
        }
        return timings
    }

    /// Reads `01:02:03,456`, which may lack either its hours or its fraction.
    private static func milliseconds(_ text: Substring) -> Int? {
        // Shifting a file can put its first cue before 0.
        if text.first == "-" { return milliseconds(text.drop { $0 == "-" }).map { -$0 } }
        var clock = text.split(separator: ":", omittingEmptySubsequences: false)
        // Some editors put a colon before the fraction too.
        let tail = clock.count == 4 ? [clock.removeLast()] : []
        let last = (clock.popLast()?.split { $0 == "," || $0 == "." } ?? []) + tail
        let fields = (clock + last.prefix(1)).map { UInt16($0.trimmed) }
        guard (2...3).contains(fields.count), last.count <= 2, fields.count + last.count > 3,
            !fields.contains(nil),
            let fraction = Double("0.\(last.dropFirst().first ?? "0")"), fraction < 1
        else { return nil }
        return fields.reduce(0) { $0 * 60 + Int($1 ?? 0) } * 1_000
            + Int((fraction * 1_000).rounded())
    }
}
