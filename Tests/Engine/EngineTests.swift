import HalationCache
import HalationTestbed

@testable import Halation

struct EngineTests {
    let workspace: Workspace

    init() throws {
        workspace = try Workspace()
    }

    private func timeline(
        seconds: Time, effects: [Effect] = [Effect("brightness")]
    ) throws
        -> Timeline
    {
        var clip = Clip(source: try workspace.makeClip("in.mp4", seconds: 2), effects: effects)
        (clip.loop, clip.duration) = (true, seconds)
        return Timeline(clips: [clip])
    }

    @Test("Progress rises to 1, and ends in the finished report", arguments: TestDevice.all)
    func progress(device: TestDevice) async throws {
        let engine = try device.engine()
        var steps: [ExportProgress] = []
        for try await step in engine.exporting(
            try await engine.build(timeline(seconds: 3)), to: workspace["out.mp4"])
        {
            steps.append(step)
        }
        #expect(steps.map(\.fraction) == steps.map(\.fraction).sorted())
        #expect(steps.last?.fraction == 1)
        #expect(steps.last?.report.status == .done)
        #expect(try workspace.frameNumbers("out.mp4") == (0..<90).map { $0 % 60 })
    }

    @Test("Cancelling the task throws, and leaves no file", arguments: TestDevice.all)
    func cancelling(device: TestDevice) async throws {
        let engine = try device.engine()
        let composition = try await engine.build(timeline(seconds: 80_000))
        let running = Guarded<Task<ExportReport, any Error>?>(nil)
        let task = Task {
            try await engine.export(composition, to: workspace["out.mp4"]) { progress in
                if progress.frame == 20 {
                    running.wait(until: { $0 != nil }, then: { $0?.cancel() })
                }
            }
        }
        running.withLock { $0 = task }
        await #expect(throws: CancellationError.self) { try await task.value }
        #expect(workspace.names == ["in.mp4"])
    }

    @Test("One engine serves several exports at once", arguments: TestDevice.all)
    func concurrentExports(device: TestDevice) async throws {
        let engine = try device.engine()
        let composition = try await engine.build(timeline(seconds: 2))
        try await withThrowingDiscardingTaskGroup { group in
            for start in 0..<4 {
                var settings = ExportSettings()
                settings.start = Rational(start, 3)
                group.addTask { [settings] in
                    try await engine.export(
                        composition, to: workspace["\(start).y4m"], settings: settings)
                }
            }
        }
        for start in 0..<4 {
            #expect(try workspace.frameNumbers("\(start).y4m") == Array(10 * start..<60))
        }
    }

    @Test("A clip in reverse plays in little memory")
    func reverse() async throws {
        var clip = Clip(source: try workspace.makeClip("in.mp4", seconds: 4), in: 0.5)
        clip.reverse = true
        var settings = EngineSettings()
        settings.memory = 400_000
        let engine = try TestDevice.quickest.engine(settings)
        try await engine.export(engine.build(Timeline(clips: [clip])), to: workspace["out.y4m"])
        #expect(try workspace.frameNumbers("out.y4m") == (15..<120).reversed())
    }

    @Test("A still's bytes are its pixels, row by row")
    func stillBytes() async throws {
        let engine = try TestDevice.quickest.engine()
        let timeline = Timeline(
            output: Output(size: Resolution(width: 3, height: 2)),
            clips: [Clip(color: try #require(Color("#ff6633")))])
        let still = try await engine.frame(of: engine.build(timeline), at: 1)
        #expect(
            try still.rgba() == Array(repeatElement([0xFF, 0x66, 0x33, 0xFF], count: 6).joined()))
    }

    /// Stands in for a GPU, until it fails.
    private final class FailingGPU: Renderer {
        let device = DeviceDescription(kind: .vulkan, name: "Test GPU")
        let concurrency = 2
        let code: HalationError.Code
        private let count = Guarded(0)

        init(code: HalationError.Code) {
            self.code = code
        }

        func render(_ plan: FramePlan, from sources: [Frame]) throws -> Rendering {
            count.withLock { $0 += 1 }
            guard count.current < 20 else { throw HalationError(code, "it gave up") }
            return try TestDevice.quickest.renderer().render(plan, from: sources)
        }
    }

    @Test(
        "With `auto`, the CPU takes over from a GPU that fails",
        arguments: [HalationError.Code.deviceFailed, .outOfMemory])
    func gpuFailure(code: HalationError.Code) async throws {
        let automatic = AutomaticRenderer(
            gpu: FailingGPU(code: code), isCPUOnly: false,
            cache: DiskCache(folder: TestDevice.cacheFolder), threads: 2)
        let engine = CompositionEngine(EngineSettings(), renderer: automatic)
        let composition = try await engine.build(timeline(seconds: 2))
        let report = try await engine.export(composition, to: workspace["out.y4m"])
        #expect(report.device?.kind == .cpu)
        #expect(report.warnings.map(\.code) == [.fallback])
        #expect(try workspace.frameNumbers("out.y4m") == Array(0..<60))

        let chosen = CompositionEngine(EngineSettings(), renderer: FailingGPU(code: code))
        #expect(
            try await failure { try await chosen.export(composition, to: workspace["failed.y4m"]) }
                .code == code)
        #expect(workspace.names == ["in.mp4", "out.y4m"])
    }
}
