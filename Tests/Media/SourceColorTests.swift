import HalationTestbed

struct SourceColorTests {
    let workspace: Workspace

    init() throws {
        workspace = try Workspace()
    }

    private func makeFlat(
        _ codes: String, size: String = "64x64", format: String, tags: String
    )
        throws
    {
        try workspace.ffmpeg(
            "-f lavfi -i color=s=\(size):d=0.04,format=\(format),lutyuv=\(codes)",
            "-vf setparams=field_mode=prog:\(tags) -c:v ffv1 in.mkv")
    }

    @Test(
        "The matrix and the range follow the tags, and else the size",
        arguments: [
            ("64x64", "yuv420p", "", [0.299, 0.114]),
            ("1280x720", "yuv420p", "", [0.2126, 0.0722]),
            ("1280x720", "yuv420p", "colorspace=smpte170m", [0.299, 0.114]),
            ("64x64", "yuv422p", "colorspace=bt709", [0.2126, 0.0722]),
            ("64x64", "yuv411p", "range=pc", [0.299, 0.114]),
            (
                "64x64", "yuv444p10le", "colorspace=bt2020nc:color_primaries=bt709",
                [0.2627, 0.0593]
            ),
            ("64x64", "yuv420p12le", "colorspace=bt709", [0.2126, 0.0722]),
            ("64x64", "yuv422p16le", "colorspace=bt709", [0.2126, 0.0722]),
        ])
    func matrix(size: String, format: String, tags: String, weights: [Double]) async throws {
        let unit = 1 << ((Int(format.dropFirst(7).prefix(2)) ?? 8) - 8)
        try makeFlat(
            "\(112 * unit):\(96 * unit):\(101 * unit)", size: size, format: format, tags: tags)
        let isFull = tags.contains("pc")
        let (luma, span) = isFull ? (112.0 / 255, 255.0) : (96.0 / 219, 224.0)
        let red = luma + 2 * (1 - weights[0]) * -27 / span
        let blue = luma + 2 * (1 - weights[1]) * -32 / span
        let green = (luma - weights[0] * red - weights[1] * blue) / (1 - weights[0] - weights[1])
        let found = try await workspace.still(ofFile: "in.mkv").colors(at: [(9, 9)])[0]
        #expect(distance(found, [red, green, blue, 1].map { Int(($0 * 255).rounded()) }) <= 1)
    }

    /// A ramp of Cb across and of Cr down, each sampled where the tag says. So every luma sample
    /// has the same chroma, whatever the siting: 64 plus 4 for each column or line.
    @Test(
        "Chroma is read from where the file's tag sites it",
        arguments: [("left", 0, 2), ("center", 2, 2), ("topleft", 0, 0)])
    func siting(tag: String, across: Int, down: Int) async throws {
        try workspace.ffmpeg(
            "-f lavfi -i color=s=32x32:d=0.04,format=yuv420p,geq=128:64+\(across)+8*X:64+\(down)+8*Y",
            "-vf setparams=colorspace=bt709 -c:v libx264 -qp 0",
            "-x264-params chromaloc=\(["left": 0, "center": 1][tag] ?? 2) in.mp4")
        try await workspace.export(
            Timeline(clips: [Clip(source: workspace["in.mp4"])]), to: "out.y4m"
        ) {
            $0.encoding.pixelFormat = "yuv444p"
        }
        let planes = try workspace.pixels("out.y4m", as: "yuv444p")
        let middle = 10..<22
        #expect(
            distance(middle.map { planes[1_024 + 16 * 32 + $0] }, middle.map { 64 + 4 * $0 }) == 0)
        #expect(
            distance(middle.map { planes[2_048 + $0 * 32 + 16] }, middle.map { 64 + 4 * $0 }) == 0)
    }

    /// The matrices take linear light to BT.709, by ITU-R BT.2407 and SMPTE EG 432-1.
    @Test(
        "Wide primaries are converted",
        arguments: [
            (
                "bt2020",
                [
                    [1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083],
                    [-0.0182, -0.1006, 1.1187],
                ]
            ),
            (
                "smpte432",
                [[1.2249, -0.2249, 0], [-0.0421, 1.0421, 0], [-0.0196, -0.0786, 1.0983]]
            ),
        ])
    func primaries(tag: String, matrix: [[Double]]) async throws {
        try workspace.ffmpeg(
            "-f lavfi -i color=s=16x16:d=0.04,format=gbrp,geq=r=180:g=120:b=90",
            "-vf setparams=color_primaries=\(tag) -c:v ffv1 in.mkv")
        let light = [180.0, 120, 90].map { pow($0 / 255, 2.4) }
        let expected = matrix.map {
            Int(pow(zip($0, light).map(*).reduce(0, +), 1 / 2.4) * 255 + 0.5)
        }
        let found = try await workspace.still(ofFile: "in.mkv").colors(at: [(9, 9)])[0]
        #expect(distance(found, expected + [255]) <= 1)
    }

    @Test(
        "A picture keeps every code value, in whatever layout it is stored",
        arguments: [
            "rgb24", "rgba", "rgb48be", "rgba64be", "gray", "gray16be", "ya8", "ya16be", "pal8",
        ])
    func pictures(format: String) async throws {
        let (isGray, hasAlpha) = (
            !format.hasPrefix("rgb"),
            format.contains("a") && !format.contains("gray") && format != "pal8"
        )
        let repeats = format.hasSuffix("be") ? 2 : 1
        let pixels = (0..<256).map { index in
            let colors = isGray ? [index, index, index] : [index, 255 - index, index * 7 % 256]
            return (colors + [hasAlpha ? max(index * 5 % 256, 1) : 255]).map { UInt8($0) }
        }
        var stored = pixels.flatMap { $0.prefix(isGray ? 1 : 3) + $0.suffix(hasAlpha ? 1 : 0) }
            .flatMap { repeatElement($0, count: repeats) }
        // A raw frame's palette follows it, as blue, green, red and alpha.
        if format == "pal8" { stored += pixels.joined() }
        try workspace.write("in.raw", bytes: stored)
        try workspace.ffmpeg("-f rawvideo -s 16x16 -pix_fmt \(format) -i in.raw in.png")
        #expect(try workspace.facts("in.png")["pix_fmt"] == format)
        let found = try await workspace.still(ofFile: "in.png").rgba()
        #expect(distance(found, Array(pixels.joined())) == 0)
    }

    @Test(
        "A transparent video shows what is below it",
        arguments: ["libvpx-vp9", "libvpx", "prores_ks", "qtrle"])
    func alpha(encoder: String) async throws {
        let name = encoder.hasPrefix("libvpx") ? "in.webm" : "in.mov"
        try workspace.ffmpeg(
            "-f lavfi -i color=s=64x64:d=0.08,format=gbrap,geq=r=255:g=255:b=255:a='255*gte(X,32)'",
            "-c:v \(encoder)", name == "in.webm" ? "-pix_fmt yuva420p -auto-alt-ref 0" : "", name)
        let still = try await workspace.still(
            of: """
                {"output": {"size": "64x64"}, "clips": [{"color": "#ff0000", "duration": 1}],
                 "layers": [{"source": "\(name)"}]}
                """)
        let found = try still.colors(at: [(4, 4), (60, 4)]).flatMap(\.self)
        #expect(distance(found, [255, 0, 0, 255, 255, 255, 255, 255]) <= 2)
    }

    /// The luma codes of the thirds of a film that is exported as `color`.
    private func bands(of clip: String, as color: String) async throws -> [Int] {
        let json = #"{"output": {"size": "96x64", "color": "\#(color)"}, "clips": [\#(clip)]}"#
        let name = "\(UUID()).y4m"
        try await workspace.export(Timeline(json: json, folder: workspace.folder), to: name)
        let isDeep = color != "sdr"
        let bytes = try workspace.pixels(name, as: isDeep ? "yuv420p10le" : "yuv420p").map(Int.init)
        return [16, 48, 80].map { isDeep ? bytes[$0 * 2] + bytes[$0 * 2 + 1] << 8 : bytes[$0] }
    }

    /// ITU-R BT.2408 puts a grey card at 38% of either signal, and white at 75% of HLG or 58% of PQ.
    private static let levels = ["hlg": [64, 397, 721], "pq": [64, 397, 573]]

    @Test(
        "HDR keeps its levels in HDR, is tone-mapped to SDR, and has SDR white at 203 nits",
        arguments: [("hlg", "arib-std-b67"), ("pq", "smpte2084")])
    func highRange(name: String, tag: String) async throws {
        let levels = try #require(Self.levels[name])
        try workspace.ffmpeg(
            "-f lavfi -i color=s=96x64:d=0.04,format=yuv420p10le,"
                + "geq='if(lt(X,32),64,if(lt(X,64),397,\(levels[2])))':512:512",
            "-vf setparams=range=tv:colorspace=bt2020nc:color_primaries=bt2020:color_trc=\(tag)",
            "-c:v ffv1 in.mkv")
        try workspace.ffmpeg("-f lavfi -i color=white:s=96x64:d=0.04 -c:v ffv1 white.mkv")
        let clip = #"{"source": "in.mkv"}"#
        for (color, expected) in Self.levels {
            #expect(
                distance(try await bands(of: clip, as: color), expected) <= (color == name ? 0 : 4))
        }
        let mapped = try await bands(of: clip, as: "sdr")
        let wanted = [0, nits(ofHLGGrey: 397), 203].map { Int(toneMappedLuma(nits: $0).rounded()) }
        #expect(mapped[0] == 16 && distance(mapped, wanted) <= 1, "\(mapped)")
        let title = ##"{"text": "a", "duration": 0.04, "style": {"size": 900, "box": "#ffffff"}}"##
        for white in [#"{"source": "white.mkv"}"#, title] {
            #expect(
                distance(try await bands(of: white, as: name), [levels[2], levels[2], levels[2]])
                    <= 1)
        }
    }
}
