import HalationCore
import HalationHarness

extension PeerBenchmark {
    static let requests: Workloads = [
        "hidden": { try RequestWorkloads($0).hidden(&$1) },
        "reverse": { try RequestWorkloads($0).reverse(&$1) },
    ]
}

/// Films whose frames need fewer source frames than they have clips. All are 10 s of 1080p.
private struct RequestWorkloads {
    private let footage: Footage
    private let source: String

    init(_ footage: Footage) throws {
        self.footage = footage
        source = try footage.clip("1080p-10s.mp4", size: "1920:1080", frames: 300)
    }

    /// With no encoder to set the pace, a second decoder would double the time.
    private func export(_ name: String, _ timeline: String) throws -> String {
        "halation render \(try footage.write(name + ".json", timeline)) --device cpu "
            + "--decoder software --no-cache --format y4m -q -o /dev/null"
    }

    func hidden(_ board: inout Scoreboard) throws {
        let other = try footage.file("1080p-10s-copy.mp4", "-i \(source) -c copy")
        let clip = #"{"source": "\#(source)"}"#
        func layered(_ name: String, _ layer: String) throws -> String {
            try export(name, #"{"clips": [\#(clip)], "layers": [{\#(layer)}]}"#)
        }
        let alone = try export("alone", #"{"clips": [\#(clip)]}"#)
        let twice = try layered("twice", #""source": "\#(source)", "scale": 0.25"#)
        let laps = try board.race(
            "One clip, to no encoder", frames: 300, rounds: 5, in: footage,
            [
                "Halation": alone,
                "under an opaque layer": layered("covered", #""source": "\#(other)""#),
                "with a layer at opacity 0": layered(
                    "unseen", #""source": "\#(other)", "opacity": 0"#),
                "in a nested film": export("nested", #"{"clips": [{"source": "alone.json"}]}"#),
                "shown again as an inset, to no encoder": twice,
            ])
        expect(laps, on: &board)
        let encoded = [alone, twice].map {
            $0.replacing("--format y4m", with: "--format mkv --encoder software")
        }
        expect(
            try board.race(
                "One clip, to H.264", frames: 300, in: footage,
                ["Halation": encoded[0], "shown again as an inset, to H.264": encoded[1]]),
            on: &board)
    }

    /// Holds the later laps to the first.
    private func expect(_ laps: [Lap], on board: inout Scoreboard) {
        for lap in laps.dropFirst() {
            let ratio = lap.processorSeconds / laps[0].processorSeconds
            board.expect(
                "A clip \(lap.name)", "at most 1.15x the processor time of one clip",
                found: "\(ratio.formatted(places: 2))x", isMet: ratio <= 1.15)
        }
    }

    func reverse(_ board: inout Scoreboard) throws {
        let film = #"{"clips": [{"source": "\#(source)", "reverse": true}]}"#
        let laps = try board.race(
            "A reversed clip", frames: 300, in: footage,
            [
                "Halation, export": export("reversed", film),
                "Halation, preview with no proxy":
                    "halation preview reversed.json --device cpu --decoder software --no-cache "
                    + "--unpaced -o /dev/null",
            ])
        let ratio = laps[1].processorSeconds / laps[0].processorSeconds
        board.expect(
            "Preview of a reversed clip", "at most 2x the processor time of its export",
            found: "\(ratio.formatted(places: 2))x", isMet: ratio <= 2)
    }
}
