import FoundationEssentials
import HalationCore
import HalationHarness

/// Whole exports with the five-effect grade, beside FFmpeg's best command with no filter at all.
struct Exports {
    /// What `--report` says of an export.
    private struct Report: Decodable {
        struct Encoder: Decodable {
            let kind: String
            let name: String
            let node: String?
        }

        let frames: Int
        let framesRendered: Int
        let device: [String: String]
        let encoder: Encoder
        let decoders: [String]
        let transfers: [String: String]
    }

    private let footage: String
    private let device: String
    private let workspace: Workspace

    private static let grade = Job.grade.map { name, settings in
        "--effect " + ([name] + settings.map { "\($0)=\($1)" }).joined(separator: ":")
    }.joined(separator: " ")

    /// `index` is that of the Vulkan device, or nil for `auto`.
    init(of footage: String, on index: Int?) throws {
        self.footage = URL(path: footage, in: .workingFolder).path
        device = index.map { "vulkan:\($0)" } ?? "auto"
        workspace = try Workspace()
    }

    /// Prints the rows and the goals for which the machine has the hardware.
    func measure() throws {
        // This also compiles the shaders and proves each path, as a user's first export does.
        let trial = try export("--range 0-0.2 -o own.mp4").report
        guard trial.decoders != ["software"] else {
            return print("Exports are skipped, since no hardware here decodes the footage.")
        }
        let node = trial.encoder.node.map { "-hwaccel_device \($0)" } ?? ""
        let api = trial.decoders.contains("nvdec") ? "cuda" : "vaapi"
        let decoding = "-hwaccel \(api) \(node) -hwaccel_output_format \(api)"
        print("| Export | Program | fps | CPU ms a frame | Decoded frames | Encoded frames |")
        print("|---|---|--:|--:|---|---|")
        // FFmpeg leaves its frames on the GPU, and Halation's come to the host.
        var goals = [
            try race(
                "Decoding and grading", "--format y4m -o /dev/null", beside: decoding, "-f null -",
                goal: 0.9)
        ]
        if trial.encoder.kind != "software" {
            let quality =
                api == "cuda"
                ? "-rc vbr -cq 20 -b:v 0 -maxrate 150M -profile:v high" : "-global_quality 20"
            goals.append(
                try race(
                    "Export", "--encoder \(trial.encoder.name) --crf 20 -o own.mp4",
                    beside: decoding,
                    "-c:v \(trial.encoder.name) \(quality) peer.mp4", goal: 1))
        }
        print("\nEffects ran on \(trial.device["name"] ?? "").\n" + goals.joined(separator: "\n"))
    }

    /// Runs the two by turns, prints the best of three for each, and says how the goals stand.
    private func race(
        _ name: String, _ options: String, beside input: String, _ output: String, goal: Double
    ) throws -> String {
        let peer =
            "ffmpeg -v error -nostdin -y \(input) -i".words + [footage, "-an"] + output.words
        let rounds = try (0..<3).map { _ in
            (own: try export(options), peer: try workspace.run(peer))
        }
        let report = rounds[0].own.report
        func row(
            _ program: String, _ runs: [Subprocess.Outcome], _ ways: [String?]
        ) -> (Double, Double) {
            let fps = Double(report.frames) / (runs.map(\.seconds).min() ?? 0)
            let cost = 1_000 * (runs.map(\.processorSeconds).min() ?? 0) / Double(report.frames)
            let cells = [name, program, fps.formatted(places: 1), cost.formatted(places: 2)]
            print("| \((cells + ways.map { $0 ?? "" }).joined(separator: " | ")) |")
            return (fps, cost)
        }
        let ways = [report.transfers["decode"], report.transfers["encode"]]
        let (own, cost) = row("Halation", rounds.map(\.own.outcome), ways)
        let ratio = own / row("FFmpeg, no filter", rounds.map(\.peer), [nil, nil]).0
        return "\(name): \(ratio.formatted(places: 2)) times FFmpeg's rate, so \(goal) is "
            + "\(ratio >= goal ? "met" : "MISSED"), and under 2 ms of CPU is "
            + "\(cost < 2 ? "met" : "MISSED")."
    }

    private func export(_ options: String) throws -> (outcome: Subprocess.Outcome, report: Report) {
        // Shaders and verdicts stay in the cache, and segments do not.
        try? FileManager.default.removeItem(at: workspace["cache/files-v1"])
        let common = "--device \(device) --cache-dir cache --report report.json -q -y"
        let outcome = try workspace.run(
            [Workspace.halation.path, "render", footage]
                + "\(Self.grade) \(common) \(options)".words)
        let report = try JSONDecoder().decode(
            Report.self, from: Data(workspace.bytes("report.json")))
        guard report.framesRendered == report.frames else {
            throw HalationError(.deviceFailed, "an export took frames from the cache")
        }
        return (outcome, report)
    }
}
