import HalationTestbed

/// Shake that FFmpeg has put into a picture is taken out again.
struct StabilizingTests {
    let workspace: Workspace

    init() throws {
        workspace = try Workspace()
        // Clouds, with no black in them, and a white spot whose place tells the motion.
        let clouds = "'if(lt(hypot(X-500,Y-300),14),255,clip(120+6*(lum(X,Y)-128),60,190))'"
        try workspace.ffmpeg(
            "-f lavfi -i color=gray:s=800x480,format=gray,noise=alls=100,gblur=sigma=4",
            "-vf format=gray,geq=\(clouds) -frames:v 1 scene.png")
    }

    /// 45 frames that pan by half a pixel each, and shake by six pixels and by a degree.
    private func film(options: String = "") throws {
        let window = "640:360:40+n+12*sin(n*1.3):60+12*cos(n*1.9)"
        try workspace.ffmpeg(
            "-loop 1 -r 30 -i scene.png -t 1.5",
            "-vf rotate=0.02*sin(n*1.1),crop=\(window),scale=320:180",
            "-pix_fmt yuv420p -crf 12 -preset veryfast plain.mp4")
        try workspace.ffmpeg("-i plain.mp4 -c copy \(options) in.mp4")
    }

    /// The most that the spot's path bends from one frame to the next, in pixels.
    private func shake(of name: String) throws -> Double {
        let width = try #require(try workspace.facts(name)["width"].flatMap { Int($0) })
        let pixels = try workspace.pixels(name, as: "gray")
        let path = try stride(from: 0, to: pixels.count, by: 57_600).map { start -> SIMD2<Double> in
            var sum = SIMD3<Double>.zero
            for index in 0..<57_600 where pixels[start + index] > 205 {
                let place = SIMD3<Double>(Double(index % width), Double(index / width), 1)
                let weight = Double(pixels[start + index]) - 205
                sum += place * weight
            }
            try #require(sum.z > 0, "the spot is lost")
            return SIMD2(sum.x, sum.y) / sum.z
        }
        let steps: [SIMD2<Double>] = zip(path.dropFirst(), path).map { $0 - $1 }
        let bends: [SIMD2<Double>] = zip(steps.dropFirst(), steps).map { $0 - $1 }
        return bends.map { hypot($0.x, $0.y) }.max() ?? .infinity
    }

    @Test(
        "Shake goes, and no border shows, however the video is stored",
        arguments: ["", "-metadata:s:v rotate=90"])
    func steadiness(options: String) throws {
        try film(options: options)
        try workspace.halation("render in.mp4 --stabilize --no-cache -o out.y4m")
        #expect(try shake(of: "plain.mp4") > 10)
        #expect(try shake(of: "out.y4m") < 1)
        #expect(try workspace.pixels("out.y4m", as: "gray").min() ?? 0 > 30)
    }

    @Test("A matte is steadied with its source, and so goes on covering its subject")
    func matte() throws {
        try film()
        try workspace.ffmpeg(
            "-i in.mp4 -vf format=gray,lut=y='255*gt(val,200)',dilation,dilation -c:v ffv1 m.mkv")
        try workspace.write(
            "film.json",
            """
            {"clips": [{"source": "in.mp4", "stabilize": true, "duration": 0.3,
              "mask": {"matte": "m.mkv", "invert": true}}]}
            """)
        try workspace.halation("render film.json --no-cache -o out.y4m")
        let levels = try workspace.pixels("out.y4m", as: "gray")
        #expect(levels.min() ?? 255 < 10)
        #expect(levels.max() ?? 255 < 215)
    }

    @Test("A trim has the same frames, from the motion that the cache has kept")
    func trimming() throws {
        try film()
        try workspace.halation("render in.mp4 --stabilize --cache-dir cache -o whole.y4m")
        let kept = try #require(workspace["cache/files-v1/motion"].entries).sorted()
        try #require(!kept.isEmpty)
        let identities = { kept.map { FileIdentity(workspace["cache/files-v1/motion/\($0)"]) } }
        let before = identities()
        try workspace.halation(
            "render in.mp4 --stabilize --trim 1-1.2 --cache-dir cache -o part.y4m")
        #expect(identities() == before)
        let whole = try workspace.pixels(
            "whole.y4m", as: "gray", filter: "trim=start_frame=30:end_frame=36")
        #expect(try workspace.pixels("part.y4m", as: "gray") == whole)
    }
}
