import Halation
import HalationJSON

/// Shows how far an export has come, and its warnings as they arise.
final class ProgressDisplay: Sendable {
    private struct Style: Choice {
        let name: String

        static let bar = Style(name: "bar")
        static let json = Style(name: "json")
        static let silent = Style(name: "none")
        /// For a log, where nothing can be redrawn.
        static let lines = Style(name: "lines")
        static let allCases = [bar, json, silent]
    }

    private struct State {
        var warnings: Set<HalationError> = []
        /// The export's seconds when progress was last shown.
        var shownAt = 0.0
        var isBarDrawn = false
    }

    private let style: Style
    private let console: Console
    private let state = Guarded(State())

    init(_ arguments: Arguments, console: Console) throws {
        style = try arguments.choice(.progress) ?? (console.isInteractive ? .bar : .lines)
        self.console = console
    }

    var isForPeople: Bool { style == .bar || style == .lines }

    func show(_ progress: ExportProgress) {
        let report = progress.report
        let warnings = state.withLock { state in
            report.warnings.filter { state.warnings.insert($0).inserted }
        }
        warnings.forEach(warn)
        show(
            frame: progress.frame, of: report.frames, after: report.seconds,
            left: progress.secondsLeft, isLast: report.status == .done)
    }

    func warn(_ warning: HalationError) {
        clear()
        style == .json ? emit(JSON(["warning": warning])) : console.warn(warning)
    }

    /// Reports an error that does not end the work.
    func fail(_ error: HalationError) {
        clear()
        style == .json ? emit(JSON(["error": error])) : console.fail(error)
    }

    /// Without `left`, the rest of the frames are taken to go at the same pace.
    func show(
        frame: Int, of total: Int, after seconds: Double, left: Double? = nil, isLast: Bool = false
    ) {
        let interval = style == .lines ? 10 : 0.1
        let isDue = frame > 0 && seconds - state.current.shownAt >= interval
        guard isDue || (style == .json && isLast), style != .silent else { return }
        state.withLock { ($0.shownAt, $0.isBarDrawn) = (seconds, style == .bar) }
        let fps = Double(frame) / seconds
        let fraction = frame < total ? Double(frame) / Double(total) : 1
        let left = left ?? seconds * (1 / fraction - 1)
        let percent = "\(Int(fraction * 100))%"
        let pace = "\(frame)/\(total)  \(fps.formatted(places: 1)) fps  \(Self.clock(left)) left"
        if style == .json {
            emit(
                JSON([
                    "frame": frame, "frames": total, "fraction": fraction,
                    "fps": fps, "secondsLeft": left,
                ]))
        } else if style == .bar {
            let filled = Int(fraction * 30)
            let bar =
                String(repeating: "█", count: filled) + String(repeating: "░", count: 30 - filled)
            console.note("\r\(bar) \(percent)  \(pace)\u{1B}[K", terminator: "")
        } else {
            console.note("\(percent)  \(pace)")
        }
    }

    /// Makes way for work whose seconds count from 0 again.
    func restart() {
        clear()
        state.withLock { $0.shownAt = 0 }
    }

    func finish(_ report: ExportReport, result: String) {
        clear()
        guard isForPeople else { return }
        let fps = (Double(report.frames) / report.seconds).formatted(places: 1)
        let reused = [(report.framesCached, "reused"), (report.framesCopied, "copied")]
            .filter { $0.0 > 0 }.map { ", \($0) \($1)" }.joined()
        let times = "\(report.duration.inWords), in \(report.seconds.formatted(places: 1)) s"
        let facts = report.size.map {
            "\(report.frames.counting("frame")) of \($0), \(times) (\(fps) fps\(reused))"
        }
        console.note("\(result.printable): \(facts ?? times)")
    }

    /// Takes the bar off the screen, so that a message can have its line.
    func clear() {
        state.withLock { state in
            if state.isBarDrawn { console.note("\r\u{1B}[K", terminator: "") }
            state.isBarDrawn = false
        }
    }

    /// JSON is for a program, which asked for it, so it is written even when all else is quiet.
    private func emit(_ json: JSON) {
        Console().note(json.text(isPretty: false))
    }

    private static func clock(_ seconds: Double) -> String {
        let whole = Int(min(seconds, 1e9).rounded(.up))
        return "\(whole / 60):\("\(whole % 60)".padded(toLength: 2, onLeftWith: "0"))"
    }
}
