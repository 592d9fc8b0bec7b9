import HalationTestbed

/// The small things that only a client of the library meets.
struct LibraryInterfaceTests {
    @Test("A parameter gives back what it was made of")
    func parameterValuesCanBeRead() {
        let effect = Effect("any", ["a": 2, "b": true, "c": "#ff0000", "d": "0.5/1", "e": "left"])
        let values = effect.params.compactMapValues { $0.keyframes.first?.value }
        #expect(values.compactMapValues(\.numbers) == ["a": [2], "d": [0.5, 1]])
        #expect(values.compactMapValues(\.truth) == ["b": true])
        #expect(values.compactMapValues(\.color) == ["c": Color(red: 1, green: 0, blue: 0)])
    }

    @Test(
        "Seconds that are not a number are refused by the build",
        arguments: [Double.nan, .infinity, -1e300])
    func wildSecondsAreRefused(seconds: Double) async throws {
        let timeline = Timeline(clips: [Clip(color: .black, duration: Time(seconds: seconds))])
        let error = try await failure { try await TestDevice.quickest.engine().build(timeline) }
        #expect(error.place?.hasPrefix("clips[0]") == true)
        #expect(error.errorDescription == error.description)
    }

    @Test("A URL that is not a file's never stands for the file at its path")
    func otherURLsAreRefused() async throws {
        let workspace = try Workspace()
        let engine = try TestDevice.quickest.engine()
        let film = try await engine.build(
            Timeline(clips: [Clip(source: workspace.makeClip("a.mp4", seconds: 0.1))]))
        let (source, output) = (
            try #require(URL(string: "other://\(workspace["a.mp4"].path)")),
            try #require(URL(string: "other://\(workspace["b.mp4"].path)"))
        )
        let errors = try await [
            failure { try await engine.build(Timeline(clips: [Clip(source: source)])) },
            failure { try await engine.export(film, to: output) },
            failure { try await engine.frame(of: film, at: 0).write(to: output) },
        ]
        #expect(errors.map(\.message) == Array(repeating: "only local files can be used", count: 3))
        #expect(workspace.names == ["a.mp4"])
    }
}
