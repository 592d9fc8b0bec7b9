import HalationTestbed

@testable import HalationMedia

struct FrameRateTests {
    @Test(
        "Jitter, dropped frames and idle stretches leave the rate that was meant", arguments: 0..<40
    )
    func meantRate(seed: Int) throws {
        var random = SeededGenerator(seed: seed)
        let rate = [15, 25, 30, 60][seed % 4]
        let (jitter, drops) = seed / 4 % 2 == 0 ? (0.4, 0.0) : (0.0, 0.15)
        let idle = (0..<Int(random.double(0...400))).map { Int64($0) * 500 }
        let moving = (0..<rate * 8).filter { _ in random.double(0...1) >= drops }.map { frame in
            let time = (Double(frame) + random.double(-1...1) * jitter) / Double(rate)
            return Int64((time * 1_000).rounded()) + Int64(idle.count) * 500 + 500
        }
        let pace = try #require(FramePace(runs: [idle + moving], tick: 0.001))
        #expect(pace.rate(stated: []) == Rational(rate))
    }

    @Test("Telecine's two and three fields make 23.976")
    func telecine() throws {
        let times = (Int64(0)..<200).map { (frame: Int64) -> Int64 in
            let fields: Int64 = (frame * 5 + 1) / 2
            return fields * 3_003 / 2
        }
        let pace = try #require(FramePace(runs: [times], tick: Rational(1, 90_000)))
        #expect(pace.rate(stated: [Rational(30_000, 1_001)]) == Rational(24_000, 1_001))
    }

    @Test("Frames that share their time with the one before still count")
    func repeatedTimes() throws {
        let times = (0..<300).map { Int64($0 * 40 / 60 * 60) }
        #expect(try #require(FramePace(runs: [times], tick: 0.001)).rate(stated: []) == 25)
    }

    @Test(
        "A screen recording that starts idle has the rate of its motion",
        arguments: ["in.mov", "in.mkv", "in.ts", "in.flv"])
    func idleStart(name: String) throws {
        let workspace = try Workspace()
        try workspace.ffmpeg(
            "-f lavfi -i color=s=16x16:r=60:d=103,select='gte(t,100)+not(mod(n,30))'",
            "-fps_mode vfr -c:v libx264 -preset ultrafast", name)
        #expect(try SourceInfo(probing: workspace[name]).video?.fps == 60)
    }

    @Test("A webcam's JPEGs are a video, and a photograph with a second picture is not")
    func motionJPEG() async throws {
        let workspace = try Workspace()
        try workspace.makeClip("in", rate: 25, seconds: 0.2, options: "-q:v 2 -f mjpeg")
        try await workspace.join("in")
        #expect(try workspace.frameNumbers("out.y4m") == Array(0..<5))
        let mpf = [0xFF, 0xD8, 0xFF, 0xE2, 0, 6] + Array("MPF\0".utf8)
        let photo = try workspace.write("in.jpg", bytes: mpf + workspace.bytes("in").dropFirst(2))
        #expect(try SourceInfo(probing: photo).duration == nil)
    }
}
