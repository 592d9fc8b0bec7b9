import HalationTestbed

/// Mesa's real RADV, over a shim of the kernel on which nothing executes.
@Suite(.needsRigs)
struct RadeonRigTests {
    let workspace: Workspace

    init() throws {
        workspace = try Workspace()
    }

    @Test("A GPU that draws nothing is passed over by `auto`, and refused by name")
    func blank() throws {
        try workspace.makeClip("in.mp4", seconds: 0.2)
        let line = "render in.mp4 --effect sepia --decoder software --report report.json -o out.y4m"
        let named = try workspace.halation(
            "\(line) --device vulkan", environment: Rig.radeon("navi21"))
        #expect(named.status == 1 && named.errors.contains("draws a wrong picture"))
        try workspace.halation(line, environment: Rig.radeon("navi21"))
        #expect(try workspace.reported("device.kind") == .string("cpu"))
        #expect(try workspace.fallbacks().map { $0.contains("RADV NAVI21") } == [true])
        #expect(try workspace.frameNumbers("out.y4m") == Array(0..<6))
    }

    @Test(
        "Every built-in effect compiles under validation, with no vector spills",
        arguments: ["navi21", "renoir"])
    func spills(chip: String) throws {
        var environment = Rig.radeon(chip)
        environment["RADV_DEBUG"] = "shaderstats,nocache"
        let tests = URL(filePath: "/proc/self/exe").resolved.path
        let outcome = try workspace.run(
            [tests] + "--testing-library swift-testing --filter drawsEveryEffect".words,
            environment: environment)
        let spills = outcome.errors.split(separator: "\n").filter { $0.contains("Spilled VGPRs") }
        #expect(spills.count >= EffectLibrary(folders: []).names.count)
        #expect(Set(spills) == ["Spilled VGPRs: 0"])
    }

    @Test(
        "Every built-in effect is drawn on a Radeon",
        .enabled(if: getenv("AMDGPU_GPU_ID") != nil, "the test of spills runs it, under the shim"))
    func drawsEveryEffect() throws {
        try #require(TestDevice.vulkan.renderer().device.name.contains("RADV"))
        let frame = try Frame.chart(FrameFormat(size: Size(640, 360), pixels: .nv12))
        let library = EffectLibrary(folders: [])
        for name in library.names {
            var (scene, number) = (Scene(frame), 2)
            if try library.definition(named: name).file.kind == .transition {
                var next = scene.clip(frame)
                next.transition = Transition(name, duration: 10)
                scene.timeline.clips.append(next)
                number = 150
            } else {
                scene.timeline.clips[0].effects = [Effect(name)]
            }
            // This draws the passes that effects over time keep, and fails if validation does.
            let (plan, sources) = try scene.plan(frame: number, as: .nv12, on: .vulkan)
            try #require(plan.untouchedSource == nil, "\(name) draws nothing")
            _ = try TestDevice.vulkan.renderer().render(plan, from: sources)
        }
    }
}
