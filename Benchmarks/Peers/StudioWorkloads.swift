import FoundationEssentials
import HalationCore
import HalationHarness

extension PeerBenchmark {
    static let studio: Workloads = [
        "studio": { footage, board in
            let clip = try footage.clip("studio.mp4", size: "1920x1080", frames: 300)
            let script = Workspace.project.appending(path: "Benchmarks/Peers/studio.py").path
            let command = [
                Workspace.browserPython.path, script, Workspace.halation.path,
                footage.folder.appending(path: clip).path,
            ]
            let scripts = ["PYTHONPATH": Workspace.script("")]
            let figures = try Workspace().run(command, environment: scripts).output.words
                .compactMap(Double.init)
            guard figures.count == 3 else { throw Subprocess.Failure("\(script) gave \(figures)") }
            let (fps, slider, opening) = (figures[0], figures[1], figures[2])
            board.expect(
                "Studio: a graded 1080p clip in the page", "30 fps at 720p",
                found: "\(fps.formatted(places: 1)) fps", isMet: fps.rounded() >= 30)
            board.expect(
                "Studio: slider to picture", "under 100 ms",
                found: "\(slider.formatted(places: 0)) ms", isMet: slider < 100)
            board.expect(
                "Studio: opening 500 clips", "under 1 s",
                found: "\((opening / 1_000).formatted(places: 2)) s", isMet: opening < 1_000)
        }
    ]
}
