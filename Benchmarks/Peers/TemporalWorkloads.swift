import FoundationEssentials
import HalationCore
import HalationHarness

/// Effects that read other frames, and hooks, on the CPU renderer from Y4M to Y4M.
struct TemporalWorkloads {
    let footage: Footage

    private func halation(_ input: String, _ options: String, to output: String) -> String {
        "halation render \(input) \(options) --device cpu -q -y --format y4m -o \(output)"
    }

    private func ffmpeg(_ input: String, _ filters: String, to output: String) -> String {
        Footage.ffmpeg("-i \(input) -vf \(filters) -f yuv4mpegpipe \(output)")
    }

    /// Halation is told the noise's deviation, and the peers have the best strengths that were tried.
    func denoise(_ board: inout Scoreboard) throws {
        let (work, frames) = ("1080p denoising", 60)
        let clean = try footage.file(
            "clean.y4m",
            "-i \(footage.hd()) -frames:v \(frames)")
        let noisy = try footage.file("noisy.y4m", "-i \(clean) -vf noise=c0s=12:c1s=6:c2s=6:allf=t")
        func runners(to outputs: [String]) -> KeyValuePairs<String, String> {
            [
                "Halation": halation(noisy, "--effect denoise:strength=0.03", to: outputs[0]),
                "hqdn3d": ffmpeg(noisy, "hqdn3d=24:14:10:5", to: outputs[1]),
                "atadenoise": ffmpeg(noisy, "atadenoise=0.12:1:0.06:0.5:0.06:0.5", to: outputs[2]),
            ]
        }
        let outputs = ["own.y4m", "peer.y4m", "other.y4m"]
        let decibels = try zip(runners(to: outputs), outputs).map { runner, output in
            try footage.run(runner.value)
            return try footage.psnr(output, clean)
        }
        let figures = decibels.map { $0.formatted(places: 1) }
        board.expect(
            work, "a higher PSNR than \(figures[1]) and \(figures[2]) dB",
            found: "\(figures[0]) dB",
            isMet: decibels[0] > max(decibels[1], decibels[2]))
        let laps = try board.race(
            work, frames: frames, in: footage, runners(to: outputs.map { _ in "/dev/null" }))
        let ratio =
            laps[0].processorSeconds / max(laps[1].processorSeconds, laps[2].processorSeconds)
        board.expect(
            work, "at most the slower one's CPU time", found: "\(ratio.formatted(places: 2))x",
            isMet: ratio <= 1)
    }

    /// A small network of convolutions on the luma, with made-up weights, as upscalers have.
    func hook(_ board: inout Scoreboard) throws {
        let (work, frames) = ("720p hook of four layers", 30)
        let input = try footage.clip("720p-short.y4m", size: "1280:720", frames: frames)
        var random = SeededGenerator(seed: 1)
        let layers = (0..<4).map { layer in
            let (read, isLast) = (layer == 0 ? "LUMA" : "LAYER\(layer - 1)", layer == 3)
            let terms = (0..<9).map { tap in
                let weights = (0..<16).map { _ in random.double(-0.2...0.2).formatted(places: 4) }
                let texel = "\(read)_texOff(vec2(\(tap % 3 - 1), \(tap / 3 - 1)))"
                return
                    "mat4(\(weights.joined(separator: ", "))) * \(texel)\(layer == 0 ? ".xxxx" : "")"
            }
            let sum = terms.joined(separator: "\n + ")
            return "//!HOOK LUMA\n//!BIND \(read)\n"
                + (isLast
                    ? "//!BIND LUMA\nvec4 hook() { return LUMA_texOff(0) + 0.2 * (\(sum)); }\n"
                    : "//!SAVE LAYER\(layer)\n//!COMPONENTS 4\nvec4 hook() { return max(\(sum), 0.0); }\n")
        }
        let file = try footage.write("layers.hook", layers.joined())
        let placebo =
            "hwupload,libplacebo=format=yuv420p:upscaler=bilinear:downscaler=bilinear:dithering=none:"
            + "disable_linear=1:custom_shader_path=\(file),hwdownload,format=yuv420p"
        func peer(to output: String) -> String {
            Footage.ffmpeg(
                "-init_hw_device vulkan -i \(input) -vf \(placebo) -f yuv4mpegpipe \(output)")
        }
        try footage.run(halation(input, "--effect \(file)", to: "own.y4m"))
        try footage.run(peer(to: "peer.y4m"))
        board.check(
            work, decibels: try footage.psnr("own.y4m", "peer.y4m"), against: "libplacebo",
            atLeast: 40)
        let laps = try board.race(
            work, frames: frames, in: footage,
            [
                "Halation": halation(input, "--effect \(file)", to: "/dev/null"),
                "libplacebo on lavapipe": peer(to: "/dev/null"),
            ])
        board.expect(work, laps[0], atLeast: 1, times: laps[1])
    }
}
