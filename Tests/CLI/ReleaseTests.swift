import HalationTestbed

/// What users stored and scripted with a release must keep working.
struct ReleaseTests {
    @Test(
        "A release's timelines, effect files and command lines do what they did",
        arguments: [("version-1", 40), ("version-1.1", 30)])
    func fixturesStillWork(folder: String, commands: Int) throws {
        let workspace = try Workspace()
        let fixtures = Workspace.project.appending(path: "Tests/Fixtures/\(folder)")
        try workspace.run(["cp", "-R", fixtures.path + "/.", "."])
        try workspace.makeClip("count.mp4", seconds: 2, sound: "0.2*sin(2000*t)")
        try workspace.ffmpeg("-f lavfi -i color=white:s=64x64,format=rgb24 -frames:v 1 white.png")
        var script = Script(workspace: workspace)
        let text = try InputFile.text(at: workspace["commands.txt"], limit: 1 << 20)
        for line in text.split(separator: "\n") where !line.hasPrefix("#") {
            try script.take(String(line))
        }
        #expect(script.commandCount > commands)
    }
}

/// Carries out the lines of `commands.txt`, whose opening comment describes them.
private struct Script {
    let workspace: Workspace
    var commandCount = 0
    var output = ""

    mutating func take(_ line: String) throws {
        let (words, note) = (Array(line.words.dropFirst()), Comment(rawValue: line))
        switch line.words[0] {
        case "$":
            try run(String(line.dropFirst(2)))
        case "prints":
            let printed = Set(output.replacing(",", with: " ").words)
            #expect(words.filter { !printed.contains($0) } == [], note)
        case "json":
            let json = try JSON(parsing: output)
            for (path, expected) in words.map(Self.sides) {
                let found = json.value(at: path)?.text().replacing("\"", with: "")
                #expect(found != nil && found == expected ?? found, "\(path) in \(output)")
            }
        case "video", "audio":
            let facts = try workspace.facts(words[0], stream: "\(line.prefix(1)):0")
            for (key, expected) in words.dropFirst().map(Self.sides) {
                #expect(facts[key] == expected, note)
            }
        case "frames":
            let expected = words.compactMap { Int($0) }
            #expect(try Array(workspace.frameNumbers(words[0]).prefix(expected.count)) == expected)
        case "pixel":
            let crop = "crop=1:1:\(words[1]):\(words[2])"
            let found = try workspace.pixels(words[0], as: "rgb24", filter: crop)
            let gaps = zip(found, words[3...].compactMap { Int($0) }).map { abs(Int($0) - $1) }
            #expect(gaps.count == 3 && gaps.allSatisfy { $0 <= 1 }, "\(line): \(found)")
        default:
            Issue.record(note)
        }
    }

    private mutating func run(_ line: String) throws {
        let environment = [
            "XDG_CACHE_HOME": TestDevice.cacheFolder.path, "XDG_DATA_HOME": workspace["data"].path,
            "XDG_CONFIG_HOME": workspace["config"].path,
        ]
        let script = #"set -eo pipefail; halation() { "$0" "$@"; }; "# + line
        output = try workspace.run(
            ["bash", "-c", script, Workspace.halation.path], environment: environment
        ).output
        commandCount += 1
    }

    private static func sides(_ word: String) -> (key: String, value: String?) {
        let sides = word.split(separator: "=", maxSplits: 1).map(String.init)
        return (sides[0], sides.dropFirst().first)
    }
}
