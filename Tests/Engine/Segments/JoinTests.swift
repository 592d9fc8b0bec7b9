import HalationTestbed

struct JoinTests {
    let workspace: Workspace

    init() throws {
        workspace = try Workspace()
    }

    /// A source cut at these frames, some of which leave a segment too short to be reordered.
    private func film(cutAt cuts: [Int]) throws -> Timeline {
        try workspace.makeClip("in.mp4", seconds: 3)
        try workspace.ffmpeg(Workspace.sound("0.5*sin(2000*PI*t)", seconds: 3), "tone.wav")
        let clips = zip([0] + cuts, cuts + [90]).map {
            Clip(source: workspace["in.mp4"], in: Time($0, 30), out: Time($1, 30))
        }
        return Timeline(clips: clips, layers: [Clip(source: workspace["tone.wav"])])
    }

    @Test(
        "Segments of several exports make one steady stream, with unbroken sound",
        arguments: [
            (VideoCodec.h264, "mp4"), (.h264, "ts"), (.h264, "mkv"), (.hevc, "mov"), (.hevc, "ts"),
            (.vp9, "webm"), (.av1, "mp4"),
        ])
    func joins(codec: VideoCodec, container: String) async throws {
        let (name, whole) = ("out.\(container)", try film(cutAt: [1, 3, 30, 31, 60]))
        var part = whole
        part.clips = [4, 0, 2].map { whole.clips[$0] }
        try await workspace.exportCaching(part, to: name) { $0.encoding.codec = codec }
        let report = try await workspace.exportCaching(whole, to: name) {
            $0.encoding.codec = codec
        }
        #expect([report.framesCached, report.framesRendered] == [57, 33])
        #expect(try workspace.frameNumbers(name) == Array(0..<90))
        try workspace.expectSteadyPicture(name, count: 90)
        if [.h264, .hevc].contains(codec) {
            #expect(
                try workspace.parameterSets(name, codec: codec.name).count
                    == (codec == .h264 ? 2 : 3))
        }
        // A period of the tone is 48 samples, and a gap or a jump would break that.
        let sound = try workspace.samples(name)
        #expect((144_000...144_000 + 2_048).contains(sound.count))
        let error = stride(from: 4_800, to: 139_200, by: 7).map {
            abs(sound[$0].x - sound[$0 + 48].x)
        }
        #expect(try #require(error.max()) < 0.05)
    }

    @Test("Narrow HEVC does not depend on what fresh memory holds", arguments: ["15", "31"])
    func narrowHEVC(filling: String) throws {
        try workspace.write("film.json", film(cutAt: [1, 3, 30, 31, 60]).json())
        try workspace.halation(
            "render film.json --codec hevc --no-cache -o out.mov",
            environment: ["MALLOC_PERTURB_": filling])
        #expect(try workspace.frameNumbers("out.mov") == Array(0..<90))
    }

    @Test("VP9 keeps its alpha through the cache")
    func alpha() async throws {
        var film = Timeline(
            output: Output(size: Resolution(width: 64, height: 64)),
            clips: [Clip(color: Color(red: 1, green: 0, blue: 0, alpha: 0.4), duration: 0.2)])
        film.output.background = .transparent
        try await workspace.exportCaching(film, to: "out.webm")
        #expect(try await workspace.exportCaching(film, to: "out.webm").framesCached == 6)
        let alpha = try workspace.ffmpeg(
            "-c:v libvpx-vp9 -i out.webm -vf alphaextract -f rawvideo -"
        ).bytes
        #expect(alpha.count == 6 * 4_096 && alpha.allSatisfy { (100...104).contains($0) })
    }

    @Test(
        "Several jobs give the frames in order, with progress that only rises", arguments: [2, 5])
    func jobs(count: Int) async throws {
        let steps = Guarded([Int]())
        let report = try await workspace.exportCaching(
            film(cutAt: Array(stride(from: 4, to: 90, by: 7))), to: "out.mp4",
            configure: { $0.jobs = count },
            progress: { step in steps.withLock { $0.append(step.frame) } })
        #expect(report.framesRendered == 90 && steps.current == steps.current.sorted())
        #expect(try workspace.frameNumbers("out.mp4") == Array(0..<90))
        try workspace.expectSteadyPicture("out.mp4", count: 90)
    }

    @Test("A long clip in segments is within 3% and 0.2 dB of FFmpeg's one encode")
    func sizeAndQuality() async throws {
        try workspace.ffmpeg(
            "-f lavfi -i testsrc2=s=192x108:r=30:d=32,noise=alls=6:allf=t -c:v libx264 -preset ultrafast",
            "-crf 10 -colorspace bt709 in.mp4")
        try workspace.ffmpeg("-i in.mp4 -c:v libx264 -preset veryfast -crf 18 one.mp4")
        let film = Timeline(clips: [Clip(source: workspace["in.mp4"])])
        try await workspace.exportCaching(film, to: "joined.mp4") { $0.jobs = 4 }
        let results = try ["one.mp4", "joined.mp4"].map { name in
            let log = try workspace.run("ffmpeg -i \(name) -i in.mp4 -lavfi psnr -f null -".words)
                .errors
            let decibels = try #require(
                log.firstMatch(of: #/average:([\d.]+)/#).flatMap { Double($0.1) })
            return (size: Double(try workspace.bytes(name).count), decibels: decibels)
        }
        #expect(workspace.cached("segments").count == 4)
        #expect(results[1].size < results[0].size * 1.03)
        #expect(results[1].decibels > results[0].decibels - 0.2)
    }
}
