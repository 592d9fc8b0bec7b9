import HalationTestbed

/// Runs `docs/recipes.md` on clips of 4 s, 64 pixels square, at 5 frames a second.
struct RecipeTests {
    /// What ffprobe must say of the first stream of each file that a recipe writes.
    private static let results = [
        "part.mp4": "nb_frames=10", "cut.mp4": "nb_frames=10", "joined.mp4": "nb_frames=35",
        "small.mp4": "height=360 nb_frames=40", "short.mp4": "width=1080 height=1920",
        "mail.mp4": "nb_frames=20", "loop.gif": "codec_name=gif height=240",
        "poster.jpg": "codec_name=mjpeg height=720", "talk.flac": "codec_name=flac",
        "sdr.mp4": "color_transfer=bt709", "graded/trip.mp4": "nb_frames=20",
        "steady.mp4": "nb_frames=20", "film.mp4": "nb_frames=20", "hidden.mp4": "nb_frames=20",
        "keyed.mp4": "nb_frames=20", "slow.mp4": "nb_frames=20", "cards/2.mp4": "nb_frames=20",
        "master.mov": "codec_name=prores profile=HQ",
        "show/master.m3u8": "codec_name=h264 height=480", "pulse.mp4": "nb_frames=20",
        "piped.mkv": "width=64",
    ]

    @Test("Each recipe in the manual runs without a warning, and writes what it says")
    func recipesWork() throws {
        let workspace = try Workspace()
        try makeFootage(in: workspace)
        let page = try InputFile.text(
            at: Workspace.project.appending(path: "docs/recipes.md"), limit: 1 << 20)
        for file in page.matches(of: #/(?s)as `([^`]+)`:\n\n```\w+\n(.*?)```/#) {
            try workspace.write(String(file.1), String(file.2))
        }
        let commands = page.matches(of: #/(?s)```sh\n(.*?)```/#).map { String($0.1) }
        #expect(commands.count == page.matches(of: #/\n## /#).count)
        for command in commands {
            let outcome = try workspace.shell(command)
            #expect(outcome.status == 0 && !outcome.errors.contains("warning"), "\(outcome.errors)")
        }
        for (name, expected) in Self.results {
            let found = try workspace.facts(name, stream: name == "talk.flac" ? "a:0" : "v:0")
            let missing = Set(expected.words).subtracting(found.map { "\($0)=\($1)" })
            #expect(missing.isEmpty, "\(name)")
        }
    }

    private func makeFootage(in workspace: Workspace) throws {
        for name in ["trip.mp4", "talk.mp4"] {
            try workspace.makeClip(
                name, rate: 5, seconds: 4, sound: "0.2*sin(500*t)", options: "-pix_fmt yuv420p -g 5"
            )
        }
        try workspace.ffmpeg("-i trip.mp4 -vf format=yuv420p10le,\(Workspace.asHLG) phone.mov")
        try workspace.ffmpeg("-i trip.mp4 -frames:v 1 logo.png -vn music.flac")
        try workspace.write("talk.srt", "1\n00:00:01,000 --> 00:00:02,000\nHello\n")
        try workspace.write("look.cube", "LUT_1D_SIZE 2\n0.1 0 0\n1 1 0.9\n")
        try workspace.write("Footage/trip.mp4", bytes: workspace.bytes("trip.mp4"))
    }
}
