import HalationTestbed

/// What the standards ask of a stream that was put together from pieces.
struct StreamValidityTests {
    let workspace: Workspace

    init() throws {
        workspace = try Workspace()
    }

    private static let tags = "-vf \(Workspace.asBT709)"

    /// Each value of a field, as FFmpeg reads it from a file's header and packets.
    private func values(of field: String, in name: String) throws -> [Int] {
        try workspace.run("ffmpeg -i \(name) -c copy -bsf:v trace_headers -f null -".words).errors
            .split(separator: "\n").filter { $0.contains(" \(field) ") }
            .compactMap { $0.split(separator: " ").last.flatMap { Int($0) } }
    }

    private func copy(codec: VideoCodec = .h264) async throws -> ExportReport {
        try await workspace.export(
            Timeline(clips: [Clip(source: workspace["in.mp4"], in: 0.1)]), to: "out.mp4"
        ) {
            ($0.isSmart, $0.encoding.codec) = (true, codec)
        }
    }

    @Test("Two IDR pictures in a row differ in their number", arguments: ["out.mp4", "out.ts"])
    func refreshNumbers(name: String) async throws {
        let source = try workspace.makeClip("in.mp4", seconds: 1)
        let clips = [3, 9, 14, 20].map {
            Clip(source: source, in: Rational($0, 30), out: Rational($0 + 1, 30))
        }
        try await workspace.export(Timeline(clips: clips), to: name) { $0.jobs = 4 }
        let numbers = try values(of: "idr_pic_id", in: name)
        #expect(numbers.count == 4 && zip(numbers, numbers.dropFirst()).allSatisfy(!=))
        #expect(try workspace.frameNumbers(name) == [3, 9, 14, 20])
    }

    @Test("A copy leaves out the message in which a camera keeps its location")
    func location() async throws {
        try workspace.makeClip(
            "in.mp4", seconds: 1,
            options: "-c:v libx264 -g 10 \(Self.tags) -bsf:v "
                + "h264_metadata=sei_user_data=17ee8c60-f84d-11d9-8cd6-0800200c9a66+MDPM48N2E")
        let report = try await workspace.export(
            Timeline(clips: [Clip(source: workspace["in.mp4"])]), to: "out.mp4"
        ) { $0.isSmart = true }
        // Encoding afresh would leave the message out too.
        #expect(report.framesCopied > 0)
        #expect(try workspace.bytes("in.mp4").contains("MDPM".utf8))
        #expect(try !workspace.bytes("out.mp4").contains("MDPM".utf8))
        #expect(try workspace.frameNumbers("out.mp4") == Array(0..<30))
    }

    @Test(
        "The header's level covers the pictures that are copied",
        arguments: [
            (VideoCodec.h264, "-c:v libx264 -g 10 -level 5.1", "avcC", 3, 51),
            (.hevc, "-c:v libx265 -g 10 -x265-params level-idc=51:log-level=none", "hvcC", 12, 153),
        ])
    func level(codec: VideoCodec, options: String, box: String, place: Int, level: Int) async throws
    {
        try workspace.makeClip("in.mp4", seconds: 1, options: "\(options) \(Self.tags)")
        #expect(try await copy(codec: codec).framesCopied >= 10)
        let bytes = try workspace.bytes("out.mp4")
        #expect(try bytes[#require(bytes.firstRange(of: box.utf8)).upperBound + place] == level)
        #expect(try workspace.frameNumbers("out.mp4") == Array(3..<30))
    }
}
