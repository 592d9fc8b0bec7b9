import HalationTestbed

struct ImageSequenceTests {
    let workspace: Workspace

    /// Twelve images from f-0007.png on, which show the numbers from 0.
    init() throws {
        workspace = try Workspace()
        try workspace.ffmpeg(Workspace.numbered(seconds: 0.4), "-start_number 7 f-%04d.png")
    }

    private func timeline(
        output: String = "", clip: String = "", before: String = ""
    ) throws
        -> Timeline
    {
        try Timeline(
            json:
                #"{"output": {\#(output)}, "clips": [\#(before) {"source": "f-%04d.png" \#(clip)}]}"#,
            folder: workspace.folder)
    }

    @Test(
        "Each image is one frame, at the film's rate or at 30",
        arguments: [("", "30/1"), (#""fps": 12"#, "12/1"), (#""fps": 23.976"#, "24000/1001")])
    func rate(output: String, rate: String) async throws {
        // These only look like members.
        for name in ["f-006.png", "f-00006.png", "f-0006.jpg", "g-0006.png"] {
            try workspace.write(name, "")
        }
        let report = try await workspace.export(timeline(output: output), to: "out.y4m")
        #expect(report.warnings.isEmpty)
        #expect(try workspace.frameNumbers("out.y4m") == Array(0..<12))
        #expect(try workspace.facts("out.y4m")["r_frame_rate"] == rate)
    }

    @Test("After a video, it takes that video's rate")
    func afterVideo() async throws {
        try workspace.makeClip("in.mp4", rate: 10, seconds: 0.2, first: 100)
        try await workspace.export(timeline(before: #"{"source": "in.mp4"},"#), to: "out.y4m")
        #expect(try workspace.frameNumbers("out.y4m") == [100, 101] + Array(0..<12))
    }

    @Test(
        "It is trimmed, paced and reversed as a video is",
        arguments: [
            (#", "in": 0.1, "out": 0.2"#, [3, 4, 5]), (#", "speed": 4"#, [0, 4, 8]),
            (#", "in": 0.3, "reverse": true"#, [11, 10, 9]),
        ])
    func timing(clip: String, numbers: [Int]) async throws {
        try await workspace.export(timeline(clip: clip), to: "out.y4m")
        #expect(try workspace.frameNumbers("out.y4m") == numbers)
    }

    @Test("A gap ends it and a damaged image is covered, each with a warning that names the file")
    func faults() async throws {
        try FileManager.default.removeItem(at: workspace["f-0013.png"])
        try workspace.write("f-0009.png", "")
        let report = try await workspace.export(timeline(), to: "out.y4m")
        #expect(try workspace.frameNumbers("out.y4m") == [0, 1, 1, 3, 4, 5])
        #expect(report.warnings.map { $0.file?.suffix(10) } == ["f-0013.png", "f-0009.png"])
    }

    @Test("A file that has the very name is that file")
    func literalName() async throws {
        try workspace.write("f-%04d.png", bytes: workspace.bytes("f-0012.png"))
        try await workspace.export(timeline(clip: #", "duration": 0.1"#), to: "out.y4m")
        #expect(try workspace.frameNumbers("out.y4m") == [5, 5, 5])
    }

    @Test(
        "No output replaces one of its images",
        arguments: ["render f-%04d.png -y -o f-%04d.png", "frame f-%04d.png -y -o f-0015.png"])
    func inputsAreSafe(line: String) throws {
        let before = try workspace.names.map(workspace.bytes)
        #expect(try workspace.halation(line).errors.contains("also an input"))
        #expect(try workspace.names.map(workspace.bytes) == before)
    }

    @Test("A pattern that matches nothing, or matches videos, is refused")
    func refusals() throws {
        #expect(
            try failure { try SourceInfo(probing: workspace["x-%02d.png"]) }.message.contains(
                "x-01.png"))
        try workspace.makeClip("v1.mp4", seconds: 0.1)
        #expect(
            try failure { try SourceInfo(probing: workspace["v%d.mp4"]) }.message.contains(
                "still pictures"))
    }
}
