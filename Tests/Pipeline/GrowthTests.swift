import HalationTestbed

/// Reading ten times as much must cost ten times as much, in seeks, frames and bytes.
struct GrowthTests {
    private static let h264 = "-c:v libx264 -preset veryfast -bf 2"
    static let containers = [
        ("mp4", h264), ("mov", h264), ("mkv", h264), ("ts", h264), ("flv", h264), ("nut", h264),
        ("avi", "-c:v mpeg4"), ("asf", "-c:v wmv2"), ("mpg", "-c:v mpeg2video"),
        ("mxf", "-c:v mpeg2video"), ("webm", "-c:v libvpx -deadline realtime"),
        ("ivf", "-c:v libvpx -deadline realtime"), ("ogv", "-c:v libtheora"), ("h264", h264),
        ("y4m", ""),
    ]

    /// The ways of playing a source of some seconds, each with how many frames it shows or passes.
    private func edits(of url: URL, seconds: Int) -> [(name: String, clips: [Clip], frames: Int)] {
        var (reversed, fast) = (Clip(source: url), Clip(source: url))
        (reversed.reverse, fast.speed) = (true, 16)
        var random = SeededGenerator(seed: seconds)
        let cuts = stride(from: 0, to: seconds, by: 6).map { second in
            let start = Rational(second * 25 + random.int(0...20), 25)
            return Clip(source: url, in: start, out: start + Rational(random.int(2...10), 25))
        }
        return [
            ("forward", [Clip(source: url)]), ("reverse", [reversed]), ("fast", [fast]),
            ("cuts", cuts),
        ]
        .map { ($0, $1, seconds * 25) }
    }

    @Test("Each container costs no more than its length", arguments: containers, [50, 100_000])
    func linear(container: (name: String, codec: String), keyInterval: Int) async throws {
        let workspace = try Workspace()
        for seconds in [6, 60] {
            let name = "\(seconds).\(container.name)"
            try workspace.ffmpeg(
                "-f lavfi -i testsrc2=s=48x32:r=25:d=\(seconds) -pix_fmt yuv420p", container.codec,
                "-g \(keyInterval) -sc_threshold 0", name)
            let size = try InputFile(workspace[name]).byteCount
            for edit in edits(of: workspace[name], seconds: seconds) {
                let cost = try await workspace.cost(of: Timeline(clips: edit.clips))
                let note = Comment(rawValue: "\(edit.name) in \(name) of \(size) bytes: \(cost)")
                // A cut has a second decoder start early, and either may have to start again once.
                #expect(cost.frames <= edit.frames * (edit.name == "cuts" ? 3 : 2), note)
                #expect(cost.seeks <= (edit.name == "forward" ? 0 : 4 + 3 * seconds), note)
                // Each seek may fill a buffer of 32 KiB a few times, as it searches the file.
                #expect(cost.bytes <= 4 * size + (cost.seeks + 2) * 8 * 32_768, note)
            }
        }
    }
}
