import HalationTestbed

@testable import HalationPlanning

/// Which samples each clip takes and plays. At 30 fps a frame has 1,600.
struct SoundPlanTests {
    private func parts(
        fps: Rational = 30, _ changes: [(inout Clip) -> Void]
    ) throws -> [SoundPart] {
        var scene = Scene(size: Size(24, 16))
        let source = scene.clip(try Frame.noise(), hasSound: true)
        scene.timeline.output.fps = fps
        scene.timeline.clips = changes.map { change in
            var clip = source
            change(&clip)
            return clip
        }
        return try #require(scene.composition().sound).main
    }

    @Test("At 29.97 each clip starts on the sample nearest its first frame", arguments: 0..<10)
    func noDrift(seed: Int) throws {
        var random = SeededGenerator(seed: seed)
        let fps = Rational(30_000, 1_001)
        let counts = (0..<20).map { _ in random.int(1...50) }
        let all = try parts(
            fps: fps, counts.map { count in { $0.duration = Rational(count) / fps } })
        let edges = (0...20).map {
            Int((Double(counts.prefix($0).reduce(0, +)) * 1_601.6).rounded())
        }
        #expect(all.map(\.samples) == zip(edges, edges.dropFirst()).map { $0..<$1 })
    }

    @Test("A lead and a tail reach past the picture, and keep the sound in step with it")
    func leadAndTail() throws {
        let part = try parts([
            { $0.out = 1 },
            { ($0.in, $0.out, $0.audioLead, $0.audioTail) = (4, 5, 0.5, 0.25) },
            { $0.out = 1 },
        ])[1]
        #expect(part.samples == 24_000..<108_000 && part.sourceStart == 168_000)
    }

    @Test("A transition is a cross-fade of its own length")
    func crossFade() throws {
        let all = try parts([
            { $0.out = 2 }, { $0.transition = Transition("dissolve", duration: 0.5) },
        ])
        #expect(all.map(\.crossFade.in) == [0, 24_000] && all.map(\.crossFade.out) == [24_000, 0])
    }

    @Test("A split is no cut in the sound, unless the source jumps or the volume does")
    func splits() throws {
        let all = try parts([
            { $0.out = 1 }, { ($0.in, $0.out) = (1, 2) }, { ($0.in, $0.out) = (3, 4) },
            { ($0.in, $0.out, $0.volume) = (4, 5, 0.5) },
        ])
        #expect(all.map(\.isCut.in) == [false, false, true, true])
        #expect(all.map(\.isCut.out) == [false, true, true, false])
    }

    @Test("In reverse it starts from `out`, and a loop starts anew with its picture")
    func reverseAndLoop() throws {
        let all = try parts([
            { ($0.in, $0.out, $0.reverse) = (1, 2, true) },
            { ($0.out, $0.loop, $0.duration) = (1, true, 2.5) },
        ])
        #expect(all[0].sourceStart == 96_000)
        #expect(
            [95_999, 96_000, 167_999].map(all[1].round) == [
                48_000..<96_000, 96_000..<144_000, 144_000..<168_000,
            ])
    }
}
