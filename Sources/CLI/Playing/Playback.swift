import FoundationEssentials
import Glibc
import Halation

/// Plays a film in a player or into a pipe, and keeps it up to date with its files.
struct Playback: Sendable {
    private enum Destination {
        case player(Player)
        case pipe(URL)
    }

    var settings = PreviewSettings()
    private let destination: Destination
    var start: Time
    private let console: Console
    private let opened = Date.now
    /// What it has played, however that ended.
    let report = Guarded(ExportReport())

    init(_ arguments: Arguments, console: Console) throws {
        self.console = console
        start = try arguments.time(.from) ?? 0
        if let path = arguments[.stream] {
            guard !arguments.has(.player) else {
                throw HalationError(.usage, "use either --player or --output, not both")
            }
            guard path != "-" || isatty(STDOUT_FILENO) == 0 else {
                throw HalationError(.usage, "a terminal cannot show it. Pipe it into a player.")
            }
            destination = .pipe(path == "-" ? CompositionEngine.standardOutput : URL(typed: path))
        } else {
            destination = .player(try arguments.choice(.player) ?? Player.firstInstalled())
        }
        settings.form = .video
        settings.isPaced = !arguments.has(.unpaced)
        settings.size = arguments[.size].flatMap(Resolution.init) ?? settings.size
    }

    func play(
        _ film: Composition, on engine: CompositionEngine,
        rebuild: @escaping @Sendable () async throws -> Composition
    ) async throws {
        _ = try locating(place: Option.from.flag) { try film.frame(at: start) }
        let preview = engine.preview(film, settings: settings)
        preview.seek(to: start)
        let reloading = Task {
            try await Reloader(console: console, start: opened, build: rebuild).watch(film) {
                preview.replace(with: $0)
                console.note("Reloaded.")
            }
        }
        defer {
            reloading.cancel()
            report.withLock { $0 = preview.report }
        }
        let display = PreviewDisplay(console: console)
        switch destination {
        case .pipe(let url):
            try await preview.stream(to: url, observer: display.show)
        case .player(let player):
            _ = try await player.show {
                try await preview.stream(to: $0, observer: display.show)
            }
        }
    }
}

/// Prints a preview's warnings, its proxies' progress and each change of its size.
private struct PreviewDisplay: Sendable {
    let console: Console
    private let latest = Guarded<PreviewStatus?>(nil)

    init(console: Console) {
        self.console = console
    }

    @Sendable func show(_ event: PreviewEvent) {
        event.warning.map(console.warn)
        guard let status = event.status,
            let before = latest.withLock({ exchange(&$0, with: status) })
        else { return }
        let quarters = [before, status].map { Int($0.proxyFraction * 4) }
        if quarters[0] != quarters[1] {
            console.note(
                quarters[1] == 4 ? "Proxies are ready." : "Making proxies: \(quarters[1] * 25)%")
        }
        if status.size != before.size {
            let reason = status.size.area < before.size.area ? "It is not keeping up, so it" : "It"
            console.note("\(reason) draws at \(status.size).")
        }
    }
}
