import HalationTestbed

struct StreamSubtitleTests {
    @Test(
        "A language has its shortest code, by RFC 5646",
        arguments: [("eng", "en"), ("deu", "de"), ("ger", "de"), ("zul", "zu"), ("haw", "haw")])
    func languages(code: String, tag: String) {
        #expect(LanguageTag(code: code).text == tag)
    }

    @Test("An HLS stream has a WebVTT rendition for each subtitle track, and can be replaced")
    func renditions() throws {
        let workspace = try Workspace()
        try workspace.makeClip("in.mp4", seconds: 2)
        try workspace.write("a.srt", "1\n00:00:01,250 --> 00:00:01,750\n<i>Oui</i> & --> non\n")
        let track = #"{"source": "a.srt", "burn": false, "language": "fra"}"#
        try workspace.write(
            "film.json", #"{"clips": [{"source": "in.mp4"}], "layers": [\#(track), \#(track)]}"#)
        for _ in 0..<2 {
            let run = try workspace.halation(
                "render film.json --range 1-2 --ladder 64p,32p -qy -o show/a.m3u8")
            try #require(run.status == 0, "\(run.errors)")
        }
        let master = try InputFile.text(at: workspace["show/a.m3u8"], limit: 1 << 20)
        #expect(master.contains(#"NAME="fr",LANGUAGE="fr""#) && master.contains(#""fr 2""#))
        #expect(master.ranges(of: #",SUBTITLES="subtitles""#).count == 2)
        let start = try workspace.facts("show/a-64p/index.m3u8")["start_time"].flatMap(Double.init)
        let text = try InputFile.text(at: workspace["show/a-64p/subtitles-1.vtt"], limit: 1 << 20)
        let ticks = text.words[1].split(separator: ":").last.flatMap { Double($0) }
        #expect(try abs(#require(ticks) / 90_000 - #require(start)) < 0.002, "\(text)")
        let cues = try workspace.ffmpeg(
            "-strict experimental -i show/a.m3u8 -map s:1 -copyts -c:s srt -f srt -"
        ).output
        #expect(cues.words == "1 00:00:00,250 --> 00:00:00,750 <i>Oui</i> & --> non".words)
    }
}
