import HalationCore
import HalationHarness

/// The best of several runs of one command, as a whole process.
struct Lap {
    let name: String
    let seconds: Double
    let processorSeconds: Double
    let megabytes: Double
}

/// The results so far, as the rows of Markdown tables.
struct Scoreboard {
    private(set) var times: [String] = []
    private(set) var goals: [String] = []
    /// How many times as fast as a peer Halation is at each piece of work.
    private(set) var speedups: [(work: String, ratio: Double)] = []
    private(set) var hasWrongPicture = false

    /// Runs the commands by turns, since a shared machine's speed drifts.
    mutating func race(
        _ work: String, frames: Int, rounds: Int = 3, in footage: Footage,
        _ runners: KeyValuePairs<String, String>
    ) throws -> [Lap] {
        let outcomes = try (0..<rounds).map { _ in try runners.map { try footage.run($0.value) } }
        return runners.enumerated().map { index, runner in
            let runs = outcomes.map { $0[index] }
            let lap = Lap(
                name: runner.key, seconds: runs.map(\.seconds).min() ?? 0,
                processorSeconds: runs.map(\.processorSeconds).min() ?? 0,
                megabytes: Double(runs.map(\.peakBytes).max() ?? 0) / 1e6)
            let fps = Double(frames) / lap.seconds
            let figures = [
                fps.formatted(places: fps < 1 ? 2 : 1),
                (1_000 * lap.processorSeconds / Double(frames)).formatted(places: 1),
                lap.megabytes.formatted(places: 0),
            ]
            times.append(Self.row([index == 0 ? work : "", lap.name] + figures))
            print(times[times.count - 1])
            return lap
        }
    }

    /// Holds Halation to a speed relative to a peer's.
    mutating func expect(_ work: String, _ own: Lap, atLeast goal: Double, times peer: Lap) {
        let ratio = peer.seconds / own.seconds
        speedups.append(("\(work), against \(peer.name)", ratio))
        expect(
            work, "\(goal.formatted(upTo: 2))x \(peer.name)",
            found: "\(ratio.formatted(places: 2))x", isMet: ratio >= goal)
    }

    mutating func expect(_ work: String, _ goal: String, found: String, isMet: Bool) {
        goals.append(Self.row([work, goal, found, isMet ? "yes" : "**no**"]))
        print(goals[goals.count - 1])
    }

    /// Makes sure that no speed came from work left undone.
    mutating func check(
        _ work: String, decibels: Double, against reference: String, atLeast least: Double
    ) {
        hasWrongPicture = hasWrongPicture || !(decibels >= least)
        expect(
            work, "\(least.formatted(upTo: 0)) dB against \(reference)",
            found: "\(decibels.formatted(places: 1)) dB", isMet: decibels >= least)
    }

    private static func row(_ cells: [String]) -> String { "| \(cells.joined(separator: " | ")) |" }

    var markdown: String {
        let first = ["| Work | Goal | Measured | Met |", "|---|---|--:|---|"] + goals
        let second =
            ["| Work | Program | fps | CPU ms a frame | Peak MB |", "|---|---|--:|--:|--:|"] + times
        return (first + [""] + second).joined(separator: "\n") + "\n"
    }
}

extension Footage {
    func requireFrames(_ count: Int, in names: String...) throws {
        for name in names {
            guard case let found = try frameCount(of: name), found != count else { continue }
            throw Subprocess.Failure("\(name) has \(found) frames, and should have \(count)")
        }
    }
}
