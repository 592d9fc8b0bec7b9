import HalationCore
import HalationHarness

/// Whole exports from H.264 to H.264, all with x264 `veryfast` at CRF 18.
struct ExportWorkloads {
    let footage: Footage

    /// The peers' grade is only near Halation's, so this shows the same frames and no more.
    private static let alikeDecibels = 18.0

    func halation(_ arguments: String) -> String {
        "halation render \(arguments) --encoder software --decoder software --no-cache -q -y -o own.mp4"
    }

    /// Ten 1080p clips of four seconds, each in another hue.
    func sources() throws -> [String] {
        try (0..<10).map { try footage.hd(hue: 36 * $0) }
    }

    func export(_ board: inout Scoreboard) throws {
        let (work, input) = ("4K H.264 export with the grade", try footage.uhd())
        let laps = try board.race(
            work, frames: 60, in: footage,
            [
                "Halation": halation("\(input) \(Grade.halation) --device cpu"),
                "FFmpeg, no filter": Footage.ffmpeg("-i \(input) \(Footage.x264) plain.mp4"),
                "FFmpeg": Footage.ffmpeg(
                    "-i \(input) -vf \(Grade.ffmpeg) \(Footage.x264) peer.mp4"),
                "melt": Grade.melt("\(input) \(Grade.melt)", profile: "uhd_2160p_30"),
            ])
        try footage.requireFrames(60, in: "own.mp4", "plain.mp4", "peer.mp4", "melt.mp4")
        let ratio = laps[0].seconds / laps[1].seconds
        board.expect(
            work, "at most 1.05x the time of FFmpeg with no filter",
            found: "\(ratio.formatted(places: 2))x", isMet: ratio <= 1.05)
        board.expect(work, laps[0], atLeast: 1, times: laps[2])
        board.expect(work, laps[0], atLeast: 1.25, times: laps[3])
        let size = Size(width: 3_840, height: 2_160)
        let decibels = try Reference("own.mp4", size: size, in: footage).psnr(
            against: Reference(input, size: size, in: footage).graded)
        board.check(work, decibels: decibels, against: "the formulas", atLeast: 38)
    }

    func hardware(_ board: inout Scoreboard) throws {
        let (work, input) = ("4K export on VA-API with the grade", try footage.uhd())
        let trial = try? footage.run(
            "halation render \(input) --range 0-0.1 --encoder vaapi --report - -q -y -o own.mp4")
        guard
            let node = trial?.output.words.drop(while: { $0 != "\"node\":" }).dropFirst().first?
                .filter({ !"\",".contains($0) })
        else {
            return print("Skipped: \(work), since no VA-API device here encodes 4K H.264.")
        }
        let peer =
            "-hwaccel vaapi -hwaccel_device \(node) -hwaccel_output_format vaapi -i \(input) -c:v h264_vaapi -global_quality 20"
        let laps = try board.race(
            work, frames: 60, in: footage,
            [
                "Halation":
                    "halation render \(input) \(Grade.halation) --encoder vaapi --crf 20 --no-cache -q -y -o own.mp4",
                "FFmpeg, no filter": Footage.ffmpeg("\(peer) peer.mp4"),
            ])
        try footage.requireFrames(60, in: "own.mp4", "peer.mp4")
        board.expect(work, laps[0], atLeast: 1, times: laps[1])
    }

    func memory(_ board: inout Scoreboard) throws {
        let (work, input) = ("4K H.264 export on Vulkan", try footage.uhd())
        let peaks = try [1, 10].map { count in
            let long = try footage.file(
                "4k-\(count).mp4", "-stream_loop \(count - 1) -i \(input) -c copy")
            let command = halation("\(long) \(Grade.halation) --device vulkan")
            return try board.race(
                "\(work), \(2 * count) s", frames: 60 * count, rounds: 1, in: footage,
                ["Halation": command])[0].megabytes
        }
        board.expect(
            work, "under 1,500 MB", found: "\(peaks[0].formatted(places: 0)) MB",
            isMet: peaks[0] < 1_500)
        let growth = 100 * (peaks[1] / peaks[0] - 1)
        board.expect(
            work, "under 10% more memory for ten times the length",
            found: "\(growth.formatted(places: 1))%", isMet: growth < 10)
    }

    /// Half-second cuts from all the sources by turns, and Halation's timeline of them.
    private func cuts(
        _ count: Int
    ) throws -> (list: [(source: String, frame: Int)], timeline: String) {
        var random = SeededGenerator(seed: 1)
        let sources = try sources()
        let list = (0..<count).map {
            (source: sources[$0 % sources.count], frame: 3 * random.int(0...35))
        }
        let clips = list.map {
            #"{"source": "\#($0.source)", "in": "\#($0.frame)/30", "duration": 0.5}"#
        }
        return (
            list, try footage.write("cuts.json", #"{"clips": [\#(clips.joined(separator: ","))]}"#)
        )
    }

    func cuts(_ board: inout Scoreboard) throws {
        let work = "40 cuts at 1080p with the grade"
        let (list, timeline) = try cuts(40)
        let inputs = list.map { "-ss \(Double($0.frame) / 30) -t 0.5 -i \($0.source)" }.joined(
            separator: " ")
        let producers = list.map { "\($0.source) in=\($0.frame) out=\($0.frame + 14)" }.joined(
            separator: " ")
        let own = halation("\(timeline) \(Grade.halation) --device cpu")
        let laps = try board.race(
            work, frames: 600, in: footage,
            [
                "Halation": own,
                "FFmpeg": Footage.ffmpeg(
                    "\(inputs) -lavfi concat=n=40,\(Grade.ffmpeg) \(Footage.x264) peer.mp4"),
                "melt": Grade.melt("\(producers) \(Grade.melt)"),
            ])
        try footage.requireFrames(600, in: "own.mp4", "peer.mp4", "melt.mp4")
        board.expect(work, laps[0], atLeast: 1.2, times: laps[1])
        board.expect(work, laps[0], atLeast: 1.5, times: laps[2])
        board.check(
            work, decibels: try footage.psnr("own.mp4", "peer.mp4"), against: "FFmpeg's like grade",
            atLeast: Self.alikeDecibels)
        board.expect(
            work, "under 600 MB", found: "\(laps[0].megabytes.formatted(places: 0)) MB",
            isMet: laps[0].megabytes < 600)
    }

    func manyCuts(_ board: inout Scoreboard) throws {
        let peaks = try [40, 400].map { count in
            let command = halation("\(try cuts(count).timeline) \(Grade.halation) --device cpu")
            let lap = try board.race(
                "\(count) cuts", frames: 15 * count, rounds: 1, in: footage, ["Halation": command])[
                    0]
            try footage.requireFrames(15 * count, in: "own.mp4")
            return lap.megabytes
        }
        let growth = peaks[1] / peaks[0]
        board.expect(
            "400 cuts", "within 1.2x the memory of 40", found: "\(growth.formatted(places: 2))x",
            isMet: growth <= 1.2)
    }

    func still(_ board: inout Scoreboard) throws {
        let (work, input) = ("One 1080p still with the grade", try sources()[0])
        let peer = Footage.ffmpeg(
            "-ss 2.5 -i \(input) -vf \(Grade.ffmpeg) -frames:v 1 -compression_level 1 -pred up peer.png"
        )
        let laps = try board.race(
            work, frames: 1, rounds: 10, in: footage,
            [
                "Halation":
                    "halation frame \(input) --at 2.5 \(Grade.halation) --device cpu -y -o own.png",
                "FFmpeg": peer,
            ])
        board.expect(work, laps[0], atLeast: 1, times: laps[1])
        board.check(
            work, decibels: try footage.psnr("own.png", "peer.png"), against: "FFmpeg's like grade",
            atLeast: Self.alikeDecibels)
    }
}
