import HalationTestbed

@testable import Halation

/// The preview's rules for time, with a clock that is made up.
struct PlaybackRuleTests {
    private func playhead(loops: Bool = false) -> Playhead {
        var playhead = Playhead(frameCount: 300, fps: 30, loops: loops)
        playhead.beginRun(at: 60, rate: 1)
        playhead.start = 100
        return playhead
    }

    @Test("The picture waits for a loudspeaker that is late, and hurries after one that is early")
    func soundIsTheClock() {
        var playhead = playhead()
        #expect(playhead.frame(atTick: playhead.tick(at: 101.01)) == 90)
        playhead.follow(soundAt: 2.5, now: 101)
        #expect(playhead.frame(atTick: playhead.tick(at: 101.01)) == 75)
        playhead.follow(soundAt: 4, now: 102)
        #expect(playhead.frame(atTick: playhead.tick(at: 102.01)) == 120)
    }

    @Test("Sound from before the end of a loop is late, and not a whole film early")
    func soundAcrossALoop() {
        var playhead = playhead(loops: true)
        playhead.follow(soundAt: 9.9, now: 108.1)
        #expect(playhead.tick(at: 108.11) == 237)
    }

    @Test("An edit while a player is paused goes on from where that stands")
    func pausedPlayer() async throws {
        let engine = try TestDevice.quickest.engine()
        let film = try await engine.build(Timeline(clips: [Clip(color: .black, duration: 100)]))
        let still = try await engine.draft(of: film, at: 0, size: Resolution(width: 2, height: 2))
        var state = PreviewState(film, settings: PreviewSettings())
        func draw(at now: Double) -> [Int] {
            var frames: [Int] = []
            while let job = state.job(at: now) {
                let frame = PreviewFrame(
                    number: job.frame, time: 0, still: still, renderSeconds: 0, isFromProxies: false
                )
                state.finish(job, with: frame, at: now)
                frames.append(job.frame)
            }
            return frames
        }
        state.beginRun(at: 0, rate: 1)
        #expect(draw(at: 0) == Array(0..<10))
        state.beginWrite(at: 0.01)
        state.replace(with: film)
        // The clock has stood since 0.11 s, which is within frame 3.
        #expect(draw(at: 20).first == 4)
        state.endWrite(at: 20)
        #expect(state.playhead.tick(at: 20) == 3)
    }

    /// Plays `seconds` at 30 fps on a machine where a full frame takes `cost` of a frame's time.
    private func simulate(
        _ adaptation: inout AdaptiveResolution, cost: Double, decoding: Double = 0.1,
        during seconds: Range<Int>
    ) {
        var debt = 0.0
        for tick in seconds.lowerBound * 30..<seconds.upperBound * 30 {
            let (now, rendering) = (Double(tick) / 30, cost * adaptation.scale * adaptation.scale)
            debt = max(debt + decoding + rendering - 1, 0)
            adaptation.noteLate(Int(debt), at: now)
            debt -= debt.rounded(.down)
            adaptation.note(decoding: decoding, rendering: rendering, at: now)
        }
    }

    @Test(
        "The size settles at the largest that keeps up, and returns once the work is light",
        arguments: [(0.8, 1), (1.4, 0.75), (3, 0.5), (6, 0.375), (12, 0.25)])
    func settling(cost: Double, scale: Double) {
        var adaptation = AdaptiveResolution()
        simulate(&adaptation, cost: cost, during: 0..<20)
        #expect(adaptation.scale == scale)
        #expect(!adaptation.isBehind(at: 20))
        simulate(&adaptation, cost: 0.3, during: 20..<40)
        #expect(adaptation.scale == 1)
    }

    @Test("A slow decoder makes it behind, but not smaller")
    func slowDecoder() {
        var adaptation = AdaptiveResolution()
        simulate(&adaptation, cost: 0.1, decoding: 2, during: 0..<5)
        #expect(adaptation.isBehind(at: 5))
        #expect(adaptation.scale == 1)
    }
}
