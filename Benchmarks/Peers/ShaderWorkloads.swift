import FoundationEssentials
import Glibc
import HalationCore
import HalationHarness

/// Users' own shaders on the CPU renderer, from Y4M to Y4M.
struct ShaderWorkloads {
    let footage: Footage

    private func halation(
        _ input: String, _ options: String, on device: String = "cpu",
        to output: String = "/dev/null"
    ) -> String {
        "halation render \(input) \(options) --device \(device) -q -y --format y4m -o \(output)"
    }

    /// The option for one of the files in `Shaders`.
    private func effect(_ name: String) throws -> String {
        let file = Workspace.project.appending(path: "Benchmarks/Peers/Shaders/\(name)")
        return "--effect \(try footage.write(name, String(contentsOf: file, encoding: .utf8)))"
    }

    private func checkAgainstVulkan(
        _ work: String, _ input: String, _ options: String, _ board: inout Scoreboard
    ) throws {
        for (device, output) in [("cpu", "own.y4m"), ("vulkan", "peer.y4m")] {
            try footage.run(halation(input, "\(options) --range 0-0.1", on: device, to: output))
        }
        board.check(
            work, decibels: try footage.psnr("own.y4m", "peer.y4m"), against: "Vulkan", atLeast: 40)
    }

    private func raceLavapipe(
        _ work: String, shader: String, goal: Double, _ board: inout Scoreboard
    ) throws {
        let frames = 30
        let (input, options) = (
            try footage.clip("1080p-short.y4m", size: "1920:1080", frames: frames),
            try effect(shader)
        )
        // This also fills both renderers' caches.
        try checkAgainstVulkan(work, input, options, &board)
        let laps = try board.race(
            work, frames: frames, in: footage,
            [
                "Halation": halation(input, options),
                "lavapipe": halation(input, options, on: "vulkan"),
            ])
        board.expect(work, laps[0], atLeast: goal, times: laps[1])
    }

    func marcher(_ board: inout Scoreboard) throws {
        try raceLavapipe("1080p ray marcher", shader: "marcher.glsl", goal: 1.5, &board)
    }

    func neighbours(_ board: inout Scoreboard) throws {
        try raceLavapipe("1080p 7x7 filter", shader: "neighbours.glsl", goal: 8, &board)
    }

    func table(_ board: inout Scoreboard) throws {
        let (work, input) = (
            "4K constant table", try footage.clip("4k.y4m", size: "3840:2160", frames: 120)
        )
        let curve = (0..<128).map { pow(Double($0) / 127, 0.7).formatted(places: 4) }
        let shader = """
            const float curve[128] = float[](\(curve.joined(separator: ", ")));
            vec4 color(vec4 pixel) {
                ivec3 at = ivec3(clamp(pixel.rgb, 0.0, 1.0) * 127.0 + 0.5);
                return vec4(curve[at.r], curve[at.g], curve[at.b], pixel.a);
            }
            """
        let options = "--effect \(try footage.write("table.glsl", shader))"
        let laps = try board.race(
            work, frames: 120, in: footage,
            [
                "Halation": halation(input, options),
                "Halation, sepia": halation(input, "--effect sepia"),
            ])
        let ratio = laps[0].seconds / laps[1].seconds
        board.expect(
            work, "at most 2x sepia's time", found: "\(ratio.formatted(places: 2))x",
            isMet: ratio <= 2)
        let curves = "rgb".map { "\($0)=255*pow(round(val*127/255)/127\\,0.7)+0.5" }
        let filters =
            "scale=in_color_matrix=bt709,format=gbrp," + "lutrgb=\(curves.joined(separator: ":")),"
            + "scale=out_color_matrix=bt709,format=yuv420p"
        try footage.run(halation(input, "\(options) --range 0-0.1", to: "own.y4m"))
        try footage.run(Footage.ffmpeg("-i \(input) -vf \(filters) -frames:v 3 peer.y4m"))
        board.check(
            work, decibels: try footage.psnr("own.y4m", "peer.y4m"), against: "FFmpeg", atLeast: 40)
    }

    /// FFmpeg's graph has the same steps in RGB at the same sizes, and not the same formulas.
    func filmLook(_ board: inout Scoreboard) throws {
        let (work, input) = (
            "4K bloom, halation and grain",
            try footage.clip("4k.y4m", size: "3840:2160", frames: 120)
        )
        func glow(sigma: Int, tint: [Double]) -> String {
            let curves = zip("rgb", tint).map { "\($0)=clip((val-153)*\(2.5 * $1)\\,0\\,255)" }
            return
                "split[sharp][bright];[bright]scale=iw/2:ih/2:flags=bilinear,"
                + "lutrgb=\(curves.joined(separator: ":")),"
                + "gblur=sigma=\(sigma),scale=iw*2:ih*2:flags=bilinear,format=gbrp[glow];"
                + "[sharp][glow]blend=all_mode=screen"
        }
        let graph = [
            "scale=in_color_matrix=bt709,format=gbrp", glow(sigma: 12, tint: [1, 1, 1]),
            glow(sigma: 6, tint: [1, 0.2, 0]),
            "scale=out_color_matrix=bt709,format=yuv420p,noise=c0s=6:allf=t",
        ].joined(separator: ",")
        // The bare word would be taken for the command.
        let options = "--effect bloom --effect halation:amount=1 --effect grain"
        let laps = try board.race(
            work, frames: 120, in: footage,
            [
                "Halation": halation(input, options),
                "FFmpeg": Footage.ffmpeg("-i \(input) -vf \(graph) -f yuv4mpegpipe /dev/null"),
            ])
        board.expect(work, laps[0], atLeast: 2.5, times: laps[1])
        try checkAgainstVulkan(work, input, options, &board)
    }

    /// On a picture this small, a further frame costs little but what comes before its pixels.
    func timeAsInput(_ board: inout Scoreboard) throws {
        let work = "A large shader that reads the time"
        let waves = (1...1_500).map {
            "p = p.yzx + 0.1 * sin(p * \(1 + Double($0 % 7) / 4) + time * \($0).0);"
        }
        let shader =
            "vec4 color(vec4 pixel) { vec3 p = pixel.rgb;\n" + waves.joined(separator: "\n")
            + "\nreturn vec4(fract(p), 1.0); }"
        let input = try footage.clip("tiny.y4m", size: "32:2", frames: 630)
        let options = "--effect \(try footage.write("large.glsl", shader))"
        let runs = try ["--range 0-1", "--range 0-1", ""].map {
            try footage.run(halation(input, "\(options) \($0)"))
        }
        let milliseconds = 1_000 * (runs[2].processorSeconds - runs[1].processorSeconds) / 600
        board.expect(
            work, "under 1 ms a frame", found: "\(milliseconds.formatted(places: 2)) ms",
            isMet: milliseconds < 1)
    }
}
