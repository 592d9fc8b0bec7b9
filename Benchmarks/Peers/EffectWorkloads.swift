import HalationCore

/// Effects alone: 4K from Y4M to Y4M, so that no codec sets the pace.
struct EffectWorkloads {
    private let footage: Footage
    private let input: String

    private static let frames = 120
    private static let size = Size(width: 3_840, height: 2_160)

    init(_ footage: Footage) throws {
        self.footage = footage
        input = try footage.clip("4k.y4m", size: "3840:2160", frames: Self.frames)
    }

    private func halation(
        _ options: String, on device: String = "cpu", to output: String = "/dev/null"
    ) -> String {
        "halation render \(input) \(options) --device \(device) -q -y --format y4m -o \(output)"
    }

    private func ffmpeg(_ filters: String, to output: String = "/dev/null") -> String {
        Footage.ffmpeg("-i \(input) -vf \(filters) -f yuv4mpegpipe \(output)")
    }

    /// The first frame that Halation makes.
    private func picture(_ options: String, on device: String = "cpu") throws -> Reference {
        try footage.run(halation("\(options) --range 0-0.1", on: device, to: "own.y4m"))
        return try Reference("own.y4m", size: Self.size, in: footage)
    }

    func sepia(_ board: inout Scoreboard) throws {
        let work = "4K sepia"
        let laps = try board.race(
            work, frames: Self.frames, in: footage,
            [
                "Halation": halation("--effect sepia"), "FFmpeg": ffmpeg(Grade.ffmpegSepia),
                "FFmpeg, no filter": ffmpeg("null"),
            ])
        board.expect(work, laps[0], atLeast: 4, times: laps[1])
        _ = try picture("--effect sepia")
        try footage.run(ffmpeg("\(Grade.ffmpegSepia) -frames:v 3", to: "peer.y4m"))
        board.check(
            work, decibels: try footage.psnr("own.y4m", "peer.y4m"), against: "FFmpeg", atLeast: 40)
    }

    func grade(_ board: inout Scoreboard) throws {
        let work = "4K grade"
        let laps = try board.race(
            work, frames: Self.frames, in: footage,
            ["Halation": halation(Grade.halation), "FFmpeg": ffmpeg(Grade.ffmpeg)])
        board.expect(work, laps[0], atLeast: 7, times: laps[1])
        let expected = try Reference(input, size: Self.size, in: footage).graded
        board.check(
            work, decibels: try picture(Grade.halation).psnr(against: expected),
            against: "the formulas", atLeast: 45)
    }

    func blur(_ board: inout Scoreboard) throws {
        for radius in [8, 40] {
            let (work, effect) = ("4K blur \(radius)", "--effect blur:radius=\(radius)")
            let laps = try board.race(
                work, frames: Self.frames, in: footage,
                ["Halation": halation(effect), "FFmpeg": ffmpeg("gblur=sigma=\(radius)")])
            board.expect(work, laps[0], atLeast: 3, times: laps[1])
            let expected = try Reference(input, size: Self.size, in: footage).blurred(
                sigma: Double(radius))
            board.check(
                work, decibels: try picture(effect).psnr(against: expected),
                against: "a true Gaussian", atLeast: 45)
        }
    }

    func vulkan(_ board: inout Scoreboard) throws {
        let work = "4K sepia on Vulkan"
        let laps = try board.race(
            work, frames: Self.frames, in: footage,
            [
                "Halation": halation("--effect sepia", on: "vulkan"),
                "FFmpeg": ffmpeg(Grade.ffmpegSepia),
                "Halation, five effects": halation(Grade.halation, on: "vulkan"),
            ])
        board.expect(work, laps[0], atLeast: 1, times: laps[1])
        let isFused = try footage.run(
            halation("\(Grade.halation) --range 0-0.1 --report -", on: "vulkan")
        ).output.contains("\"maxPassesPerFrame\": 1,")
        let ratio = laps[2].seconds / laps[0].seconds
        board.expect(
            "4K grade on Vulkan", "one dispatch, at most 2x sepia's time",
            found: "\(isFused ? "one" : "several"), \(ratio.formatted(places: 2))x",
            isMet: isFused && ratio <= 2)
        let expected = try Reference(input, size: Self.size, in: footage).graded
        board.check(
            "4K grade on Vulkan",
            decibels: try picture(Grade.halation, on: "vulkan").psnr(against: expected),
            against: "the formulas", atLeast: 45)
    }

    /// libplacebo is told to scale as Halation does: Catmull-Rom on the coded values, with no dither.
    func placebo(_ board: inout Scoreboard) throws {
        let (work, frames) = ("4K to 1080p on Vulkan", 30)
        let filters = [
            "setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709:range=tv", "hwupload",
            "libplacebo=w=1920:h=1080:format=yuv420p:upscaler=catmull_rom:downscaler=catmull_rom"
                + ":disable_linear=1:sigmoid=0:dithering=none", "hwdownload", "format=yuv420p",
        ].joined(separator: ",")
        let peer = Footage.ffmpeg(
            "-init_hw_device vulkan=gpu -filter_hw_device gpu -i \(input) -frames:v \(frames) "
                + "-vf \(filters) -f yuv4mpegpipe peer.y4m")
        let own = halation("--size 1080p --range 0-1", on: "vulkan", to: "own.y4m")
        let laps = try board.race(
            work, frames: frames, in: footage, ["Halation": own, "libplacebo": peer])
        try footage.requireFrames(frames, in: "own.y4m", "peer.y4m")
        board.expect(work, laps[0], atLeast: 1, times: laps[1])
        board.check(
            work, decibels: try footage.psnr("own.y4m", "peer.y4m"), against: "libplacebo",
            atLeast: 45)
    }

    /// On a software device FFmpeg takes most of a minute a frame, so each program gets only two.
    func vulkanBlur(_ board: inout Scoreboard) throws {
        let work = "4K blur 8 on Vulkan"
        let filters = "hwupload,gblur_vulkan=sigma=8:size=49,hwdownload,format=yuv420p"
        let peer = Footage.ffmpeg(
            "-init_hw_device vulkan=gpu -filter_hw_device gpu -t 0.06 -i \(input) -vf \(filters) -f yuv4mpegpipe peer.y4m"
        )
        let own = halation("--effect blur:radius=8 --range 0-0.06", on: "vulkan", to: "own.y4m")
        try footage.run(own)
        let laps = try board.race(
            work, frames: 2, rounds: 1, in: footage, ["Halation": own, "gblur_vulkan": peer])
        try footage.requireFrames(2, in: "own.y4m", "peer.y4m")
        board.expect(work, laps[0], atLeast: 50, times: laps[1])
        let expected = try Reference(input, size: Self.size, in: footage).blurred(sigma: 8)
        board.check(
            work,
            decibels: try Reference("own.y4m", size: Self.size, in: footage).psnr(
                against: expected), against: "a true Gaussian", atLeast: 45)
    }
}
