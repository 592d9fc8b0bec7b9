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
