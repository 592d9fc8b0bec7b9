import FoundationEssentials
import HalationCore
import HalationHarness

extension PeerBenchmark {
    static let studio: Workloads = [
        "studio": { footage, board in
            let one = try footage.timeStudio("editing", clips: 1, in: Workspace())
            board.expectFullRate("Studio: a graded 1080p clip in the page", found: one[0])
            board.expectQuickSlider("Studio: slider to picture", found: one[1])
            let many = try footage.timeStudio("editing", clips: 2_000, in: Workspace())
            board.expectFullRate("Studio: playing 2,000 graded clips", found: many[0])
            board.expectQuickSlider("Studio: slider to picture, 2,000 clips", found: many[1])
            board.expect(
                "Studio: opening 2,000 clips", "under 1 s",
                found: "\((many[2] / 1_000).formatted(places: 2)) s", isMet: many[2] < 1_000)
        },
        "render-ahead": { footage, board in
            let workspace = try Workspace()
            let figures = try footage.timeStudio("ahead", clips: 12, in: workspace)
            let (fps, ready, fresh) = (figures[0], figures[1], figures[2])
            let work = "Studio: export of 2 graded minutes at 1080p, once rendered ahead"
            board.expectFullRate("Studio: playing while it renders ahead", found: fps)
            board.expect(
                work, "under 5% of a fresh export",
                found: "\((100 * ready / fresh).formatted(places: 1))% "
                    + "(\(ready.formatted(places: 2)) of \(fresh.formatted(places: 1)) s)",
                isMet: ready < 0.05 * fresh)
            let films = (workspace["ready.mp4"].path, workspace["fresh.mp4"].path)
            try withExtendedLifetime(workspace) {
                try footage.requireFrames(3_600, in: films.0, films.1)
                try board.check(
                    work, decibels: footage.psnr(films.0, films.1), against: "the fresh export",
                    atLeast: 40)
            }
        },
    ]
}

extension Footage {
    /// Runs one of the jobs of `studio.py`, and gives the three numbers that it prints.
    fileprivate func timeStudio(
        _ job: String, clips: Int, in workspace: Workspace
    ) throws -> [Double] {
        let source = try clip("studio.mp4", size: "1920x1080", frames: 300)
        let script = Workspace.project.appending(path: "Benchmarks/Peers/studio.py").path
        let command = [
            Workspace.browserPython.path, script, Workspace.halation.path, job,
            folder.appending(path: source).path, "\(clips)",
        ]
        let figures = try workspace.run(command, environment: ["PYTHONPATH": Workspace.script("")])
            .output.words.compactMap(Double.init)
        guard figures.count == 3 else { throw Subprocess.Failure("\(script) gave \(figures)") }
        return figures
    }
}

extension Scoreboard {
    fileprivate mutating func expectFullRate(_ work: String, found fps: Double) {
        expect(
            work, "30 fps at 720p", found: "\(fps.formatted(places: 1)) fps",
            isMet: fps.rounded() >= 30)
    }

    fileprivate mutating func expectQuickSlider(_ work: String, found milliseconds: Double) {
        expect(
            work, "under 100 ms", found: "\(milliseconds.formatted(places: 0)) ms",
            isMet: milliseconds < 100)
    }
}
