import HalationTestbed

@testable import HalationPlanning

/// Which other frames an effect over time needs, in a clip of 600 frames and blocks of 240.
struct TemporalPlanTests {
    private func effect(_ chain: [Effect]) throws -> TemporalEffect {
        var (scene, clip) = (Scene(size: Size(24, 16)), Clip(color: .white, duration: 20))
        clip.effects = chain
        scene.timeline.clips = [clip]
        return try #require(scene.composition().layout(ofFrame: 0).temporals.first).effect
    }

    @Test(
        "Feedback runs from its memory before each block's start",
        arguments: [("0", [0, 0, 240, 480]), ("30", [0, 0, 210, 450]), ("all", [0, 0, 0, 0])])
    func runs(memory: String, starts: [Int]) throws {
        let trails = try effect([Effect(parsing: "trails:memory=\(memory)")])
        #expect([0, 239, 240, 599].compactMap(trails.runStart) == starts)
    }

    @Test("A window repeats the clip's first and last frames, and has no run")
    func window() throws {
        let denoise = try effect([Effect("denoise")])
        let frames = [0, 300, 599].map { denoise.window(around: $0).map(\.frame) }
        #expect(frames == [[0, 0, 1], [299, 300, 301], [598, 599, 599]])
        #expect(denoise.runStart(ofFrame: 300) == nil)
    }

    @Test("The reaches of a chain add up, within its clip")
    func reach() throws {
        let last = try effect([Effect("denoise"), Effect(parsing: "trails:memory=30")])
        let chain = try #require(last.clip).animation.effects
        // The clip is taken to start at the film's frame 100.
        #expect(chain.reach(of: 400..<410, within: 100..<700, at: 30) == 309..<411)
        #expect(chain.reach(of: 100..<700, within: 100..<700, at: 30) == 100..<700)
    }
}
