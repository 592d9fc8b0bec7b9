import HalationTestbed

@testable import Halation

/// The tracks that an export makes of subtitles that are not burnt in.
struct SubtitleTrackTests {
    let workspace: Workspace
    /// One second, whose only cue takes the first 0.4.
    let subtitles: Clip

    init() throws {
        workspace = try Workspace()
        var clip = Clip(
            source: try workspace.write("a.srt", "1\n00:00:00,000 --> 00:00:00,400\nHello\n"))
        (clip.burn, clip.duration) = (false, 1)
        subtitles = clip
    }

    private func cueTimes(layers: [Clip]) throws -> [[Range<Time>]] {
        var scene = Scene(size: Size(32, 32))
        (scene.timeline.clips, scene.timeline.layers) = ([Clip(color: .black, duration: 3)], layers)
        return try scene.composition().subtitleTracks(within: 0..<3, in: ThreadGroup())
            .map { $0.cues.map(\.times) }
    }

    @Test("Clips that follow each other are one track, even if one of them plays no cue")
    func following() throws {
        var (silent, last) = (subtitles, subtitles)
        (silent.at, silent.in, last.at) = (1, 1, 2)
        #expect(try cueTimes(layers: [subtitles, silent, last]) == [[0..<0.4, 2..<2.4]])
    }

    @Test("Clips that overlap are a track each")
    func overlapping() throws {
        #expect(try cueTimes(layers: [subtitles, subtitles]) == [[0..<0.4], [0..<0.4]])
    }
}
