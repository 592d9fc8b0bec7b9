import HalationTestbed

struct NamedEncoderTests {
    let workspace: Workspace
    let timeline: Timeline

    init() throws {
        workspace = try Workspace()
        try workspace.ffmpeg(
            "-f lavfi -i testsrc2=s=96x64:r=30:d=0.2 -colorspace bt709 -c:v ffv1 in.mkv")
        timeline = Timeline(clips: [Clip(source: workspace["in.mkv"])])
    }

    @Test(
        "An encoder's name implies its codec, and a higher CRF makes its file smaller",
        arguments: [
            ("libx265", "hevc", "mp4"), ("mpeg4", "mpeg4", "mp4"), ("libvpx", "vp8", "mkv"),
            ("mjpeg", "mjpeg", "mov"), ("mpeg2video", "mpeg2video", "ts"),
        ])
    func quality(encoder: String, codec: String, container: String) async throws {
        for crf in [5.0, 30] {
            let report = try await workspace.export(timeline, to: "\(crf).\(container)") {
                ($0.encoding.encoder, $0.encoding.crf) = (EncoderChoice(encoder), crf)
            }
            #expect(report.encoder?.name == encoder)
        }
        #expect(try workspace.facts("5.0.\(container)")["codec_name"] == codec)
        #expect(
            try workspace.bytes("5.0.\(container)").count > workspace.bytes("30.0.\(container)")
                .count * 5 / 4)
    }

    @Test(
        "A CRF past an encoder's scale is an error that gives the scale",
        arguments: [("libx264", 51), ("libx265", 51), ("libvpx-vp9", 63)])
    func scale(encoder: String, worst: Int) async throws {
        func export(crf: Int) async throws {
            try await workspace.export(timeline, to: "\(crf).mkv") {
                ($0.encoding.encoder, $0.encoding.crf) = (EncoderChoice(encoder), Double(crf))
            }
        }
        try await export(crf: worst)
        let error = try await failure { try await export(crf: worst + 1) }
        #expect(error.code == .invalidSettings && error.message.contains("0 to \(worst)"))
    }

    @Test(
        "An encoder that lacks 4:2:0 is given a format that it has, in the right colours",
        arguments: ["qtrle", "mjpeg"])
    func pixelFormats(encoder: String) async throws {
        let flat = try Timeline(
            json:
                ##"{"output": {"size": "32x32"}, "clips": [{"color": "#c83214", "duration": 0.1}]}"##,
            folder: workspace.folder)
        try await workspace.export(flat, to: "out.mov") {
            $0.encoding.encoder = EncoderChoice(encoder)
        }
        let pixel = try workspace.pixels("out.mov", as: "rgb24").prefix(3)
        #expect(zip(pixel, [0xC8, 0x32, 0x14]).allSatisfy { abs(Int($0) - $1) <= 3 })
    }

    @Test(
        "A name that cannot be had is an error",
        arguments: [
            ("libx246", nil, #"Did you mean "libx264"?"#), ("aac", nil, "no video encoder"),
            ("libx265", VideoCodec.h264, "libx265 encodes hevc, not h264"),
            ("qtrle", nil, "cannot hold qtrle"),
        ])
    func refusals(encoder: String, codec: VideoCodec?, message: String) async throws {
        let error = try await failure {
            try await workspace.export(timeline, to: "out.mp4") {
                ($0.encoding.encoder, $0.encoding.codec) = (EncoderChoice(encoder), codec)
            }
        }
        #expect(error.code == .invalidSettings)
        #expect(error.message.contains(message))
    }
}
