extension ExportWorkloads {
    /// Four clips of 3 s with dissolves of 0.5 s, a picture in picture, a logo and two titles.
    func film(_ board: inout Scoreboard) throws {
        let (work, sources) = ("A 1080p film with layers and titles", try sources())
        let inset = try footage.clip("inset.mp4", size: "1920:1080", frames: 315, filter: "hflip")
        let logo = try footage.logo()
        let titles = [(text: "Morning", start: 1, end: 4), (text: "Evening", start: 6, end: 9)]
        let clips = Array(sources.prefix(4))
        let laps = try board.race(
            work, frames: 315, in: footage,
            [
                "Halation": halation(
                    "\(try timeline(clips, inset: inset, logo: logo, titles: titles)) --device cpu"),
                "FFmpeg": ffmpeg(clips, inset: inset, logo: logo, titles: titles),
                "melt": melt(clips, inset: inset, logo: logo, titles: titles),
            ])
        try footage.requireFrames(315, in: "own.mp4", "peer.mp4", "melt.mp4")
        board.expect(work, laps[0], atLeast: 1.2, times: laps[1])
        board.expect(work, laps[0], atLeast: 1.5, times: laps[2])
        board.check(
            work, decibels: try footage.psnr("own.mp4", "peer.mp4"), against: "FFmpeg", atLeast: 30)
        board.check(
            work, decibels: try footage.psnr("own.mp4", "melt.mp4"), against: "melt", atLeast: 28)
    }

    private typealias Title = (text: String, start: Int, end: Int)

    static let lettering =
        "fontfile=/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf:fontsize=82:fontcolor=white:x=(w-tw)/2:y=(h-th)/2"

    private func timeline(
        _ clips: [String], inset: String, logo: String, titles: [Title]
    ) throws -> String {
        let main = clips.enumerated().map {
            #"{"source": "\#($1)", "out": 3\#($0 > 0 ? #", "transition": "dissolve:duration=0.5""# : "")}"#
        }
        let layers =
            [
                #"{"source": "\#(inset)", "scale": 0.3, "position": [0.05, 0.65], "anchor": [0, 0]}"#,
                #"{"source": "\#(logo)", "scale": 0.2, "position": [0.85, 0.05], "anchor": [0, 0]}"#,
            ]
            + titles.map {
                #"{"text": "\#($0.text)", "at": \#($0.start), "duration": \#($0.end - $0.start), "style": {"size": 96, "font": "DejaVu Sans"}}"#
            }
        return try footage.write(
            "film.json",
            #"{"clips": [\#(main.joined(separator: ","))], "layers": [\#(layers.joined(separator: ","))]}"#
        )
    }

    private func ffmpeg(_ clips: [String], inset: String, logo: String, titles: [Title]) -> String {
        let inputs =
            clips.map { "-t 3 -i \($0)" }.joined(separator: " ") + " -i \(inset) -i \(logo)"
        let fades = (1...3).map {
            "[\($0 == 1 ? "0" : "f\($0 - 1)")][\($0)]xfade=duration=0.5:offset=\(2.5 * Double($0))[f\($0)];"
        }.joined()
        let text = titles.map {
            "drawtext=text=\($0.text):\(Self.lettering):enable='gte(t,\($0.start))*lt(t,\($0.end))'"
        }.joined(separator: ",")
        let graph =
            "\(fades)[4]scale=576:324[i];[5]scale=out_color_matrix=bt709[l];[f3][i]overlay=96:702[p];[p][l]overlay=1632:54,\(text)"
        return Footage.ffmpeg("\(inputs) -lavfi \(graph) -pix_fmt yuv420p \(Footage.x264) peer.mp4")
    }

    private func melt(_ clips: [String], inset: String, logo: String, titles: [Title]) -> String {
        let main = clips.enumerated().map { "\($1) out=89\($0 > 0 ? " -mix 15 -mixer luma" : "")" }
            .joined(separator: " ")
        let tracks = "-track \(inset) -track avformat:\(logo) length=315 out=314 eof=pause"
        let places = ["96/702:576x324", "1632/54:216x216"].enumerated().map {
            "-transition composite a_track=0 b_track=\($0 + 1) geometry=\($1) out=314"
        }
        let text = titles.map {
            "-attach-track avfilter.drawtext in=\(30 * $0.start) out=\(30 * $0.end - 1) av.text=\($0.text) av.\(Self.lettering.replacing(":", with: " av."))"
        }
        return Grade.melt(([main] + text + [tracks] + places).joined(separator: " "))
    }
}
