import HalationTestbed

/// Small layers over an untouched source, and the blurred copy behind a clip of another shape.
struct LayerPatchTests {
    let workspace: Workspace

    init() throws {
        workspace = try Workspace()
    }

    @Test("Around small layers a source keeps its own bytes", arguments: ["cpu", "vulkan"])
    func patches(device: String) throws {
        try workspace.ffmpeg(
            "-f lavfi -i testsrc2=s=320x180:d=0.1:r=30 -pix_fmt yuv420p",
            "-vf \(Workspace.asBT709) -c:v ffv1 -chroma_sample_location left in.mkv")
        try workspace.write(
            "film.json",
            """
            {"clips": [{"source": "in.mkv"}],
             "layers": [{"color": "white", "scale": 0.1, "position": [0.1, 0.2]},
                        {"color": "black", "scale": 0.05, "position": [0.1, 0.2]},
                        {"color": "white", "scale": 0.1, "anchor": [1, 1], "position": [1, 1]}]}
            """)
        try workspace.halation("render film.json --device \(device) -o out.y4m")
        for plane in ["y", "u", "v"] {
            let middle = try ["in.mkv", "out.y4m"].map {
                try workspace.pixels(
                    $0, as: "gray", filter: "crop=192:180:64:0,extractplanes=\(plane)")
            }
            #expect(middle[0] == middle[1])
        }
        let luma = try workspace.pixels("out.y4m", as: "yuv420p")
        let places = [(18, 29), (32, 36), (319, 179), (289, 163)]
        let found: [UInt8] = places.map { (x: Int, y: Int) in luma[y * 320 + x] }
        #expect(found == [235, 16, 235, 235])
    }

    @Test("A blurred copy is the covering picture under a Gaussian, with the clip's effects")
    func backdrop() throws {
        try workspace.ffmpeg(
            "-f lavfi -i color=s=384x216,format=gray,geq='255*gte(X,192)' -frames:v 1 in.png")
        try workspace.write("look.glsl", "vec4 color(vec4 p) { return vec4(1.0 - p.rgb, p.a); }")
        try workspace.halation(
            "frame in.png --size 216x384 --fit blur --effect look.glsl -o out.png")
        let pixels = try workspace.pixels("out.png", as: "gray")
        for x in 0..<216 {
            // The deviation is a twenty-seventh of the shorter side.
            let expected = 127.5 * erfc((Double(x) + 0.5 - 108) / 8 / 2.0.squareRoot())
            let found = Double(pixels[20 * 216 + x])
            #expect(abs(found - expected) < 4)
        }
        let middle: [UInt8] = Array(pixels.dropFirst(192 * 216))
        #expect(middle[104] == 255 && middle[111] == 0)
    }
}
