import HalationTestbed

struct DamageTests {
    let workspace: Workspace

    init() throws {
        workspace = try Workspace()
    }

    /// Makes three seconds in groups of half a second, and returns where each frame is stored.
    private func makeSource(_ name: String) throws -> [Range<Int>] {
        try workspace.makeClip(
            name, seconds: 3,
            options:
                "-vf noise=c0s=20:c0f=t -c:v libx264 -preset veryfast -crf 12 -g 15 -bf 0 -sc_threshold 0"
                + (name.hasSuffix("mp4") ? " -movflags +faststart" : " -cluster_time_limit 400"))
        let query = "ffprobe -v error -show_entries packet=size,pos -of default=nw=1:nk=1 \(name)"
        let numbers = try workspace.run(query.words).output.words.compactMap { Int($0) }
        return stride(from: 0, to: numbers.count, by: 2).map {
            numbers[$0 + 1]..<numbers[$0 + 1] + numbers[$0]
        }
    }

    /// Checks that there is a warning with a time from 1 s to 2 s, and that `--strict` stops there.
    private func expectWarning(in report: ExportReport, about name: String) throws {
        let warning = try #require(report.warnings.first)
        #expect(warning.code == .damagedMedia && warning.file == workspace[name].displayPath)
        #expect(warning.message.contains(#/at (1\.\d+|2) s/#), "\(warning)")
        let outcome = try workspace.halation("render \(name) --device cpu --strict -o strict.y4m")
        #expect(outcome.status == 2)
        #expect(workspace.names == [name, "out.y4m"])
    }

    private static let names = ["in.mp4", "in.mkv", "in.ts", "in.avi", "in.flv"]

    @Test("A truncated file gives what it has, with a warning that says when", arguments: names)
    func truncated(name: String) async throws {
        let cut = try makeSource(name)[50]
        try workspace.write(
            name, bytes: workspace.bytes(name).prefix(cut.lowerBound + cut.count / 2))
        let report = try await workspace.join(name)
        let numbers = try workspace.frameNumbers("out.y4m")
        #expect(numbers.starts(with: 0..<50) && numbers.count <= 51)
        try expectWarning(in: report, about: name)
    }

    @Test(
        "A file that is short of its header's length warns, and a whole or a piped one does not",
        arguments: [
            "wav", "wav -rf64 always", "w64", "aiff", "caf", "au", "flac", "mp3", "wv", "avi",
            "flv",
        ])
    func shortOfItsHeader(format: String) throws {
        let picture = ["avi", "flv"].contains(format) ? "-f lavfi -i testsrc=d=6:s=32x32" : ""
        let recipe = "-f lavfi -i anoisesrc=d=6:r=44100:seed=1 \(picture) -f \(format)"
        try workspace.ffmpeg(recipe, "whole")
        let bytes = try workspace.bytes("whole")
        try workspace.write("cut", bytes: bytes.prefix(bytes.count / 2))
        func codes(_ name: String) throws -> [HalationError.Code] {
            try SourceInfo(probing: workspace[name]).warnings.map(\.code)
        }
        #expect(try codes("whole") == [] && codes("cut") == [.damagedMedia])
        // FFmpeg cannot read these back from a pipe's file.
        if !["wav -rf64 always", "w64", "aiff"].contains(format) {
            try workspace.write("piped", bytes: workspace.ffmpeg(recipe, "-").bytes)
            #expect(try codes("piped") == [])
        }
    }

    @Test(
        "The last good frame is held over a hole, with a warning that says when", arguments: names)
    func hole(name: String) async throws {
        let frames = try makeSource(name)
        var bytes = try workspace.bytes(name)
        for index in frames[45].lowerBound..<frames[58].lowerBound {
            bytes[index] = 0
        }
        try workspace.write(name, bytes: bytes)
        let report = try await workspace.join(name)
        let numbers = try workspace.frameNumbers("out.y4m")
        #expect(numbers.starts(with: Array(0..<45) + Array(repeating: 44, count: 12)), "\(numbers)")
        #expect(numbers.dropFirst(60) == ArraySlice(60..<90))
        try expectWarning(in: report, about: name)
    }

    @Test("All the sources that cannot be used are listed before anything is rendered")
    func unusable() throws {
        try workspace.makeClip("good.mp4", seconds: 0.2)
        try workspace.write("empty.mp4", "")
        try workspace.write("words.mp4", "These are notes, and no film.\n")
        try workspace.write("headless.mp4", bytes: workspace.bytes("good.mp4").prefix(200))
        try workspace.write("list.mp4", "ffconcat version 1.0\nfile good.mp4\n")
        try workspace.write(
            "list.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\ngood.mp4\n#EXT-X-ENDLIST\n")
        try workspace.write("film.jsonc", #"{"clips": [{"source": "good.mp4", "duration": 1}]}"#)
        mkfifo(workspace["pipe"].path, 0o600)
        let causes = [
            ("gone.mp4", "no such file"), ("empty.mp4", "empty"), ("words.mp4", "not a video"),
            ("headless.mp4", "incomplete"), ("list.mp4", "playlist"), ("list.m3u8", "playlist"),
            ("pipe", "a pipe"), ("film.jsonc", "ends in .json"),
        ]
        let outcome = try workspace.start(
            ["render", "good.mp4"] + causes.map(\.0) + ["-o", "out.mp4"]
        ).wait()
        let lines = outcome.errors.split(separator: "\n")
        #expect(outcome.status == 2 && lines.count == causes.count)
        for (line, (name, cause)) in zip(lines, causes) {
            #expect(
                line.hasPrefix("error: \(name): ")
                    && line.dropFirst(name.count + 9).contains(cause), "\(line)")
        }
        #expect(!workspace["out.mp4"].exists)
    }

    @Test("A folder cannot be a clip's source")
    func folder() async throws {
        try workspace.write("folder/file", "")
        let error = try await failure { try await workspace.join("folder") }
        #expect(error.message.contains("a folder"))
    }
}
