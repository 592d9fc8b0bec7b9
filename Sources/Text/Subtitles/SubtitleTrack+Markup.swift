import FoundationEssentials
import HalationCore

extension SubtitleFile {
    /// Its cues as a track of an output keeps them, in the style's code page.
    package func trackCues(in style: TextStyle) throws -> [SubtitleTrack.Cue] {
        let canvas = TextCanvas(size: Size(width: 1_920, height: 1_080), pixelScale: 1)
        let cues: [(times: Range<Int>, markup: Markup)] =
            switch try contents(in: style, font: Font(nil, in: .currentDirectory()), canvas: canvas)
            {
            case .cues(let cues, _): cues.map { ($0.times, $0.markup()) }
            case .script(let script, _):
                (0..<script.eventCount).map(script.event).map {
                    ($0.times, Markup(parsing: $0.markup))
                }
            }
        return cues.sorted { $0.times.lowerBound < $1.times.lowerBound }.compactMap {
            times, markup in
            SubtitleTrack.Cue(
                times: Time(times.lowerBound, 1_000)..<Time(times.upperBound, 1_000), markup)
        }
    }
}

extension SubtitleTrack.Cue {
    /// The words of an event of ASS, with their emphases. It is nil if there are none.
    package init?(times: Range<Time>, markup: String) {
        self.init(times: times, Markup(parsing: markup))
    }

    fileprivate init?(times: Range<Time>, _ markup: Markup) {
        var (runs, emphases, isDrawing) = ([SubtitleTrack.Run](), Set<String>(), false)
        for piece in markup.pieces {
            for command in piece.commands.map(Command.all) ?? [] {
                let isOn = command.number ?? 0 > 0
                if command.name == "p" { isDrawing = isOn }
                if command.name == "r" { emphases = [] }
                guard ["b", "i", "u"].contains(command.name) else { continue }
                emphases =
                    isOn ? emphases.union([command.name]) : emphases.subtracting([command.name])
            }
            guard !isDrawing,
                let letter = piece == .newline ? "\n" : piece.isGap ? " " : piece.letter
            else { continue }
            if runs.last?.emphases != emphases {
                runs.append(SubtitleTrack.Run(text: "", emphases: emphases))
            }
            runs[runs.count - 1].text.append(letter)
        }
        guard runs.contains(where: { !$0.text.trimmed.isEmpty }) else { return nil }
        self.init(times: times, runs: runs)
    }
}
