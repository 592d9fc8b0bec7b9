import HalationTestbed

struct SeekingTests {
    static let streams = [
        ("h264.mp4", Workspace.longGOP),
        ("h264.mkv", Workspace.longGOP),
        ("late.ts", Workspace.longGOP + " -output_ts_offset 600"),
        ("raw.h264", Workspace.longGOP),
        ("fragments.mp4", Workspace.longGOP + " -movflags frag_keyframe+empty_moov"),
        ("open.mp4", Workspace.longGOP + " -x264-params open-gop=1:b-adapt=0"),
        ("open-hevc.mp4", "-c:v libx265 -preset ultrafast -x265-params keyint=40:log-level=none"),
        ("mpeg2.ts", "-c:v mpeg2video -q:v 2 -g 40 -bf 2"),
        ("mpeg4.avi", "-c:v mpeg4 -q:v 2 -g 40 -bf 2"),
        ("vp9.webm", "-c:v libvpx-vp9 -cpu-used 8 -g 40"),
        ("intra.mov", "-c:v mjpeg -q:v 2"),
        ("raw.y4m", ""),
    ]

    @Test("Any order of reads gives the frames that the times call for", arguments: streams)
    func randomAccess(name: String, options: String) throws {
        let workspace = try Workspace()
        let url = try workspace.makeClip(name, seconds: 10, options: options)
        let info = try SourceInfo(probing: url)
        let video = try #require(info.video)
        #expect(video.fps == 30)
        #expect(abs(try #require(info.duration).seconds - 10) < 0.002)

        let reader = try VideoReader(
            url, info: info, video: video, settings: DecodingSettings(threads: 2))
        var random = SeededGenerator(seed: name.count)
        for _ in 0..<40 {
            // A run at some speed lets the reader leave frames out, and the next must not miss them.
            let (start, step) = (random.int(0...299), random.int(1...5))
            for wanted in stride(from: start, to: min(start + 4 * step, 300), by: step) {
                let frame = try reader.frame(
                    before: Rational(2 * wanted + 1, 60), step: Rational(step, 30))
                let number = (0..<16).reduce(0) {
                    $0 | (frame[component: 0, $1 % 4 * 16 + 8, $1 / 4 * 16 + 8] > 128 ? 1 << $1 : 0)
                }
                try #require(number == wanted)
            }
        }
        #expect(reader.takeWarning() == nil)
    }
}
