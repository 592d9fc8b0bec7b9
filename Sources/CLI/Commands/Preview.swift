import FoundationEssentials
import Halation

extension Command {
    static let preview = Command(
        name: "preview", usage: "INPUT...",
        summary: "Play a film in real time, and reload it when one of its files is saved.",
        groups: [
            OptionGroup("Playing", .from, .loop, .player, .stream, .unpaced, .report), .film,
            .machine,
        ],
        examples: [
            "film.json --from 1:30 --loop", "trip.mov --effect mine.glsl --loop",
            "film.json -o - | vlc -",
        ]
    ) { arguments, console in
        let (engine, report) = (try arguments.engine(), ReportFile(arguments, console: console))
        var playback = try Playback(arguments, console: console)
        playback.settings.loops = arguments.has(.loop)
        do {
            try report.check()
            let film = try await arguments.composition(on: engine)
            // Standard input cannot be read again, but the files that it names can.
            let isPiped = arguments.timelineOperand == "-"
            try await playback.play(film, on: engine) {
                try await isPiped ? engine.build(film.timeline) : arguments.composition(on: engine)
            }
        } catch {
            try? report.write(playback.report.current.ended(by: error).object)
            throw error
        }
        try report.write(playback.report.current.object)
    }
}

extension Option {
    static let from = Option("from", value: "TIME", "Where in the film to start. Default: 0.")
    fileprivate static let loop = Option("loop", "Start again at the film's end.")
    static let player = Option(
        "player", value: Player.choices, "What shows it. Default: the first that is installed.")
    static let stream = Option(
        "output", letter: "o", value: "-|PIPE",
        "Stream NUT to standard output or a pipe, instead of to a player.")
    static let unpaced = Option(
        "unpaced", "Stream every frame as fast as it is read, rather than in real time.")
}
