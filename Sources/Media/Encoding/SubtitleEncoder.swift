import CHalationLibav
import HalationCore

/// Writes cues in the form of text that a container has: 3GPP's timed text, WebVTT or SubRip.
struct SubtitleEncoder {
    let codec: AVCodecID
    private let isQuickTime: Bool

    /// QuickTime numbers its languages, and libavformat knows these only by other codes.
    private static let quickTimeCodes = [
        "deu": "ger", "fre": "fra", "nld": "dut", "swe": "sve", "zho": "chi", "ell": "gre",
        "isl": "ice",
        "hrv": "hr ", "srp": "sr ", "fao": "fo ", "gle": "iri", "sqi": "alb", "rum": "ron",
        "cze": "ces",
        "slo": "slk", "mkd": "mac", "hye": "arm", "kat": "geo", "bod": "tib", "mya": "bur",
        "msa": "may",
        "cym": "wel", "eus": "baq", "nob": "nor", "pan": "pa ",
    ]

    init(for container: Container) {
        isQuickTime = container == .mov
        codec =
            container.isMPEG4
            ? AV_CODEC_ID_MOV_TEXT : container == .webm ? AV_CODEC_ID_WEBVTT : AV_CODEC_ID_SUBRIP
    }

    /// What its container calls a language of ISO 639-2.
    func code(of language: String) -> String {
        (isQuickTime ? Self.quickTimeCodes[language] : nil) ?? language
    }

    /// Timed text's sample entry, by 3GPP TS 26.245: at the bottom in the middle, with no box, in
    /// white letters of size 18, and with a table of one font.
    var header: [UInt8] {
        guard codec == AV_CODEC_ID_MOV_TEXT else { return [] }
        let placing: [UInt8] = [0, 0, 0, 0, 1, 0xFF] + Array(repeating: 0, count: 12)
        return placing + Self.style(of: 0..<0, emphases: [])
            + Self.box("ftab", Self.words(1, 1) + [10] + "Sans-Serif".utf8)
    }

    /// The packets of some cues, with times in milliseconds.
    func packets(of cues: [SubtitleTrack.Cue]) throws -> [Packet] {
        try Self.timed(codec == AV_CODEC_ID_MOV_TEXT ? Self.withoutOverlaps(cues) : cues).map {
            let packet = try Packet(joining: [bytes(of: $0.runs)[...]])
            packet.place(
                from: $0.milliseconds.lowerBound, length: $0.milliseconds.count, tick: 0.001)
            packet.handle.pointee.flags = AV_PKT_FLAG_KEY
            return packet
        }
    }

    /// The cues that last for any time at all, once that is rounded as containers keep it.
    static func timed(
        _ cues: [SubtitleTrack.Cue]
    ) -> [(milliseconds: Range<Int>, runs: [SubtitleTrack.Run])] {
        cues.compactMap { cue in
            let start = (cue.times.lowerBound * 1_000).rounded
            let end = (cue.times.upperBound * 1_000).rounded
            return start < end ? (start..<end, cue.runs) : nil
        }
    }

    /// A cue's text in WebVTT or SubRip.
    func markup(of runs: [SubtitleTrack.Run]) -> String {
        runs.map { run in
            run.emphases.sorted().reduce(escaping(run.text)) { "<\($1)>\($0)</\($1)>" }
        }.joined()
    }

    private func bytes(of runs: [SubtitleTrack.Run]) -> [UInt8] {
        guard codec == AV_CODEC_ID_MOV_TEXT else { return Array(markup(of: runs).utf8) }
        // Its length has 16 bits, and a character takes up to four bytes.
        let text = String(runs.map(\.text).joined().unicodeScalars.prefix(16_000)).utf8
        var (styles, start) = ([[UInt8]](), 0)
        for run in runs {
            let end = min(start + run.text.unicodeScalars.count, 16_000)
            if !run.emphases.isEmpty, start < end {
                styles.append(Self.style(of: start..<end, emphases: run.emphases))
            }
            start = end
        }
        let styling =
            styles.isEmpty ? [] : Self.box("styl", Self.words(styles.count) + styles.joined())
        return Self.words(text.count) + text + styling
    }

    /// SubRip has no escapes, so there an unseen word joiner keeps text from being read as markup.
    private func escaping(_ text: String) -> String {
        let escapes: [Character: String] =
            codec == AV_CODEC_ID_WEBVTT
            ? ["&": "&amp;", "<": "&lt;", ">": "&gt;"]
            : ["<": "<\u{2060}", "{": "{\u{2060}", "\\": "\\\u{2060}"]
        return text.map { escapes[$0] ?? String($0) }.joined()
    }

    /// Timed text shows one sample at a time, so cues that overlap share theirs.
    private static func withoutOverlaps(_ cues: [SubtitleTrack.Cue]) -> [SubtitleTrack.Cue] {
        let edges = Set(cues.flatMap { [$0.times.lowerBound, $0.times.upperBound] }).sorted()
        var (waiting, shown) = (cues[...], [SubtitleTrack.Cue]())
        return zip(edges, edges.dropFirst()).compactMap { start, end in
            while let cue = waiting.first, cue.times.lowerBound <= start {
                shown.append(waiting.removeFirst())
            }
            shown.removeAll { $0.times.upperBound <= start }
            let runs = shown.prefix(16).map(\.runs).joined(separator: [
                SubtitleTrack.Run(text: "\n")
            ])
            return shown.isEmpty ? nil : SubtitleTrack.Cue(times: start..<end, runs: Array(runs))
        }
    }

    private static func style(of characters: Range<Int>, emphases: Set<String>) -> [UInt8] {
        let flags = zip(["b", "i", "u"], [1, 2, 4] as [UInt8]).filter { emphases.contains($0.0) }
            .map(\.1)
        return words(characters.lowerBound, characters.upperBound, 1) + [
            flags.reduce(0, +), 18, 0xFF, 0xFF, 0xFF, 0xFF,
        ]
    }

    private static func box(_ name: String, _ contents: [UInt8]) -> [UInt8] {
        let size = contents.count + 8
        return words(size >> 16, size) + name.utf8 + contents
    }

    private static func words(_ values: Int...) -> [UInt8] {
        values.flatMap { [UInt8($0 >> 8 & 0xFF), UInt8($0 & 0xFF)] }
    }
}
