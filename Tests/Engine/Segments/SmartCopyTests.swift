import HalationTestbed

struct SmartCopyTests {
    let workspace: Workspace

    /// The noise shows whether a frame has been encoded again. Key frames are 24 apart.
    private static let noise = "-vf noise=c0s=12:c0f=t"
    private static let h264 = "\(noise) -c:v libx264 -preset fast -g 24 -sc_threshold 0 -threads 1"
    private static let hevc =
        "\(noise) -c:v libx265 -preset veryfast -x265-params log-level=none:keyint=24:min-keyint=24:scenecut=0"

    init() throws {
        workspace = try Workspace()
    }

    private func film(_ name: String, _ cuts: [Range<Int>]) -> Timeline {
        Timeline(
            clips: cuts.map {
                Clip(
                    source: workspace[name], in: Time($0.lowerBound, 30),
                    out: Time($0.upperBound, 30))
            })
    }

    private func export(
        _ film: Timeline, to name: String = "out.mp4", as codec: VideoCodec = .h264
    ) async throws -> ExportReport {
        try await workspace.exportCaching(film, to: name) {
            ($0.isSmart, $0.encoding.codec) = (true, codec)
        }
    }

    /// The frames of a file that are a source's, to the bit.
    private func exactFrames(in name: String, of sources: String...) throws -> [Int] {
        func frames(_ name: String) throws -> [ArraySlice<UInt8>] {
            let bytes = try workspace.pixels(name, as: "yuv420p")
            return stride(from: 0, to: bytes.count, by: 6_144).map { bytes[$0..<$0 + 6_144] }
        }
        let known = Set(try sources.flatMap(frames))
        return try frames(name).enumerated().filter { known.contains($1) }.map(\.offset)
    }

    @Test(
        "Cuts are exact to the frame, and all from the next key frame on to the bit",
        arguments: [
            (VideoCodec.h264, "in.mp4", "out.mp4", ""), (.h264, "in.ts", "out.mkv", ""),
            (.h264, "in.mkv", "out.ts", " -bf 0 -profile:v baseline"),
            (.hevc, "in.mp4", "out.mp4", ":open-gop=1"),
            (.hevc, "in.mkv", "out.mov", ":open-gop=0"),
            (.hevc, "in.ts", "out.mkv", ":open-gop=1:bframes=7:b-adapt=0"),
            (.hevc, "in.mov", "out.ts", ":open-gop=0:radl=2"),
        ])
    func cuts(codec: VideoCodec, source: String, output: String, options: String) async throws {
        // x265 4.1 writes wrong leading pictures before a clip's last key frame.
        try workspace.makeClip(
            source, seconds: options.contains("radl") ? 7 : 6,
            options: (codec == .h264 ? Self.h264 : Self.hevc) + options)
        var random = SeededGenerator(seed: options.count)
        let chosen = (0..<4).map { _ in random.int(0...110) }.map { $0..<$0 + random.int(1...70) }
        let cuts = [10..<70, 120..<180, 0..<24, 48..<49, 47..<97] + chosen
        let report = try await export(film(source, cuts), to: output, as: codec)
        let numbers = Array(cuts.joined())
        #expect(try workspace.frameNumbers(output) == numbers)
        try workspace.expectSteadyPicture(output, count: numbers.count)
        let exact = try exactFrames(in: output, of: source)
        #expect(exact.count == report.framesCopied)
        // The last few frames of a clip may need one that lies past its end.
        let due = cuts.flatMap { cut in
            cut.map {
                $0 >= cut.lowerBound.dividedRoundingUp(by: 24) * 24 && $0 < cut.upperBound - 8
            }
        }
        #expect(Set(due.indices.filter { due[$0] }).isSubset(of: exact))
    }

    @Test(
        "Sources with other parameter sets join, a player can seek, and the result can be cut again",
        arguments: [VideoCodec.h264, .hevc])
    func mixedSources(codec: VideoCodec) async throws {
        let options =
            codec == .h264 ? [" -coder 0", " -refs 6 -crf 30"] : [":ctu=16", ":sao=0:ref=1"]
        for (index, option) in options.enumerated() {
            try workspace.makeClip(
                "\(index).mp4", seconds: 2, first: 60 * index,
                options: (codec == .h264 ? Self.h264 : Self.hevc) + option)
        }
        let clips = film("0.mp4", [5..<60]).clips + film("1.mp4", [0..<60]).clips
        let report = try await export(Timeline(clips: clips), as: codec)
        #expect(report.framesCopied == 96 && report.warnings == [])
        #expect(try exactFrames(in: "out.mp4", of: "0.mp4", "1.mp4") == Array(19..<115))
        #expect(
            try workspace.facts("out.mp4")["codec_tag_string"] == (codec == .h264 ? "avc3" : "hev1")
        )
        try workspace.ffmpeg("-xerror -ss 3 -i out.mp4 sought.y4m")
        #expect(try workspace.frameNumbers("sought.y4m") == Array(95..<120))
        _ = try await export(film("out.mp4", [70..<115]), to: "again.mp4", as: codec)
        #expect(try workspace.frameNumbers("again.mp4") == Array(75..<120))
        #expect(try exactFrames(in: "again.mp4", of: "1.mp4") == Array(9..<45))
    }

    @Test("Fades, titles and transitions are encoded, and the frames between them copied")
    func touchedParts() async throws {
        try workspace.makeClip("in.mp4", seconds: 4, options: Self.h264 + " -bf 0")
        var (film, patch) = (film("in.mp4", [0..<120, 0..<48]), Clip(color: .white, duration: 0.2))
        (patch.at, patch.scale) = (2, 0.1)
        film.layers = [patch]
        film.clips[0].fadeIn = 0.2
        film.clips[1].transition = Transition("dissolve", duration: 0.4)
        #expect(try await export(film).framesCopied == 96)
        #expect(
            try exactFrames(in: "out.mp4", of: "in.mp4")
                == Array([24..<60, 72..<108, 132..<156].joined()))
    }

    @Test("An open group of H.264 is copied from an IDR frame, and never entered at another")
    func openGroups() async throws {
        try workspace.makeClip(
            "in.mp4", seconds: 4, options: Self.h264 + " -x264-params open-gop=1")
        let report = try await export(film("in.mp4", [0..<70, 30..<110]))
        #expect((62...70).contains(report.framesCopied))
        #expect(report.warnings.first?.message.contains("key frame") == true)
        #expect(try workspace.frameNumbers("out.mp4") == Array(0..<70) + Array(30..<110))
        try workspace.expectSteadyPicture("out.mp4", count: 150)
    }

    @Test("Where a source has dropped a frame, the one before is held as in any export")
    func droppedFrame() async throws {
        let options = Self.h264.replacing("c0f=t", with: "c0f=t,select='n-40'") + " -fps_mode vfr"
        try workspace.makeClip("in.mp4", seconds: 3, options: options)
        let report = try await export(film("in.mp4", [0..<90]))
        #expect((70..<90).contains(report.framesCopied))
        #expect(try workspace.frameNumbers("out.mp4") == (0..<90).map { $0 == 40 ? 39 : $0 })
        try workspace.expectSteadyPicture("out.mp4", count: 90)
    }

    @Test(
        "A source that cannot be copied is encoded, with a line that says why",
        arguments: [
            ("in.mp4", hevc, "--codec hevc"), ("in.mp4", "-c:v mpeg4 -q:v 2", "not mpeg4"),
            ("in.mp4", h264 + " -flags +ildct+ilme -top 1", "interlaced"),
            ("in.mp4", h264 + " -pix_fmt yuv422p10le", "--pixel-format yuv422p10le"),
            ("in.mp4", h264 + " -color_range pc", "colours"), ("in.avi", h264, "avi"),
        ])
    func reasons(source: String, options: String, reason: String) async throws {
        try workspace.makeClip(source, seconds: 1, options: options)
        let report = try await export(film(source, [0..<30]))
        #expect(report.framesCopied == 0 && report.warnings.map(\.code) == [.notCopied])
        #expect(report.warnings.first?.message.contains(reason) == true, "\(report.warnings)")
        #expect(try workspace.frameNumbers("out.mp4") == Array(0..<30))
    }
}
