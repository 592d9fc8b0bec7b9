import HalationCore
import HalationHarness

extension PeerBenchmark {
    static let scaling: Workloads = [
        "cache": { try ScalingWorkloads(footage: $0).cache(&$1) },
        "smart": { try ScalingWorkloads(footage: $0).smart(&$1) },
        "shards": { try ScalingWorkloads(footage: $0).shards(&$1) },
    ]
}

/// Exports that leave work undone, or share it out. All are 1080p H.264 with sound.
struct ScalingWorkloads {
    let footage: Footage

    private static let clear = "halation cache clear --cache-dir segments -q"

    private func halation(_ arguments: String, to output: String = "own.mp4") -> String {
        let cache = arguments.contains("--no-cache") ? "" : "--cache-dir segments"
        return "halation render \(arguments) \(cache) --device cpu --encoder software "
            + "--decoder software -q -y -o \(output)"
    }

    /// Five minutes of one recording over and over, with a key frame each second.
    private func source() throws -> String {
        let picture = try footage.clip("1080p-10s.mp4", size: "1920:1080", frames: 300)
        let sound = "-f lavfi -i anoisesrc=c=pink:a=0.2:seed=1 -ac 2"
        return try footage.file(
            "1080p-5min.mp4",
            "-stream_loop 29 -i \(picture) \(sound) -map 0:v -map 1:a -t 300 -c:v copy -c:a aac")
    }

    /// A graded film of clips that start eleven seconds apart. The first lasts `changed` seconds.
    private func film(
        _ name: String, clips: Int, seconds: Double, changed: Double? = nil
    ) throws -> String {
        let source = try source()
        let list = (0..<clips).map {
            let duration = $0 == 0 ? changed ?? seconds : seconds
            return #"{"source": "\#(source)", "in": \#(11 * $0), "duration": \#(duration)}"#
        }
        let file = try footage.write(name, #"{"clips": [\#(list.joined(separator: ","))]}"#)
        return "\(file) \(Grade.halation)"
    }

    func cache(_ board: inout Scoreboard) throws {
        let work = "20 clips at 1080p with the grade"
        let first = try film("twenty.json", clips: 20, seconds: 2)
        let edited = try film("edited.json", clips: 20, seconds: 2, changed: 1.9)
        let rounds = try (0..<2).map { _ in
            try footage.run(Self.clear)
            return try board.race(
                work, frames: 1_200, rounds: 1, in: footage,
                [
                    "Halation, --no-cache": halation("\(first) --no-cache"),
                    "Halation, first export": halation(first),
                    "Halation, one clip changed": halation(edited),
                ])
        }
        let seconds = zip(rounds[0], rounds[1]).map { min($0.seconds, $1.seconds) }
        let cost = 100 * (seconds[1] / seconds[0] - 1)
        board.expect(
            "First export with the cache on", "within 5% of `--no-cache`",
            found: "\(cost.formatted(places: 1))%", isMet: cost <= 5)
        let gain = seconds[1] / seconds[2]
        board.expect(
            "Export again after changing one clip of 20", "10x the first export",
            found: "\(gain.formatted(places: 1))x", isMet: gain >= 10)
        try footage.requireFrames(1_197, in: "own.mp4")
        try footage.run(halation("\(edited) --no-cache --range 0-4", to: "peer.y4m"))
        try footage.run(Footage.ffmpeg("-i own.mp4 -frames:v 120 own.y4m"))
        board.check(
            work, decibels: try footage.psnr("own.y4m", "peer.y4m"), against: "the plain frames",
            atLeast: 38)
    }

    func smart(_ board: inout Scoreboard) throws {
        let (work, source) = ("`--smart`, three cuts in 5 minutes of 1080p", try source())
        // Each cut takes out some frames from the middle of one group of pictures to another's.
        let kept = [0..<2_113, 2_290..<4_507, 4_666..<6_999, 7_211..<9_000]
        let trims = kept.map { "--trim \($0.lowerBound)/30-\($0.upperBound)/30" }
        let frames = kept.joined().count
        let own = try board.race(
            work, frames: frames, in: footage,
            ["Halation": halation("\(source) \(trims.joined(separator: " ")) --smart --no-cache")])
        // FFmpeg would take minutes. The source repeats, so its first part tells the time for all.
        let part = try board.race(
            "The first of its four parts", frames: kept[0].count, rounds: 1, in: footage,
            [
                "FFmpeg": Footage.ffmpeg(
                    "-i \(source) -frames:v \(kept[0].count) \(Footage.x264) \(Footage.aac) "
                        + "peer.mp4")
            ])[0]
        let scale = Double(frames) / Double(kept[0].count)
        let peer = Lap(
            name: "FFmpeg (timed on a quarter)", seconds: part.seconds * scale,
            processorSeconds: part.processorSeconds * scale, megabytes: part.megabytes)
        try footage.requireFrames(frames, in: "own.mp4")
        try footage.requireFrames(kept[0].count, in: "peer.mp4")
        board.expect(work, own[0], atLeast: 15, times: peer)
        // Four seconds around the first cut.
        let select = "select=lt(n\\,73)+gte(n\\,250),setpts=N/30/TB"
        try footage.run(
            Footage.ffmpeg("-ss 68 -t 13 -i \(source) -an -vf \(select) -frames:v 120 peer.y4m"))
        try footage.run(Footage.ffmpeg("-ss 68 -t 6 -i own.mp4 -an -frames:v 120 own.y4m"))
        board.check(
            work, decibels: try footage.psnr("own.y4m", "peer.y4m"), against: "the source",
            atLeast: 45)
    }

    func shards(_ board: inout Scoreboard) throws {
        let (work, film) = (
            "8 shards of 48 s at 1080p", try film("eight.json", clips: 8, seconds: 6)
        )
        try footage.run(Self.clear)
        let whole = try board.race(
            work, frames: 1_440, rounds: 1, in: footage,
            ["Halation, one export": halation("\(film) --no-cache", to: "peer.mp4")])[0].seconds
        let sum = try (1...8).map { try footage.run(halation("\(film) --shard \($0)/8")).seconds }
            .reduce(0, +)
        let join = try footage.run(halation(film)).seconds
        try footage.requireFrames(1_440, in: "own.mp4")
        board.expect(
            "Sum of 8 shards' time", "within 1.15x of one export",
            found: "\((sum / whole).formatted(places: 2))x", isMet: sum <= 1.15 * whole)
        board.expect(
            "The join of 8 shards", "under 5% of one export",
            found: "\((100 * join / whole).formatted(places: 1))%", isMet: join < 0.05 * whole)
        board.check(
            work, decibels: try footage.psnr("own.mp4", "peer.mp4"), against: "one export",
            atLeast: 38)
    }
}
