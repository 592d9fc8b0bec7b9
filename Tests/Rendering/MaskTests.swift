import HalationTestbed

/// Masks and adjustment layers, against the geometry of their figures.
struct MaskTests {
    let workspace: Workspace
    private static let negative = #"{"name": "negative.glsl", "mask": @}"#

    init() throws {
        workspace = try Workspace()
        try workspace.write(
            "negative.glsl", "vec4 color(vec4 p) { return vec4(1.0 - p.rgb, p.a); }")
        try workspace.ffmpeg("-f lavfi -i color=black:s=120x60,format=rgb24 -frames:v 1 black.png")
    }

    /// The greys of a timeline's frame, row by row.
    private func greys(
        _ timeline: String, options: String = "", device: String = "cpu"
    ) throws -> [Int] {
        try workspace.write("film.json", timeline)
        let run = try workspace.halation(
            "frame film.json --device \(device) \(options) -y -o out.png")
        try #require(run.status == 0, "\(run.errors)")
        return try workspace.pixels("out.png", as: "gray").map(Int.init)
    }

    private func film(masked mask: String, keys: String = "") -> String {
        #"{"clips": [{"source": "black.png", \#(keys) "effects": [\#(Self.negative.replacing("@", with: mask))]}]}"#
    }

    /// Checks white inside a figure and black outside, given the distance from its edge in pixels.
    private func expect(
        _ greys: [Int], width: Int = 120, at place: SourceLocation = #_sourceLocation,
        distance: (SIMD2<Double>) -> Double
    ) {
        let wrong = greys.indices.filter { index in
            let gap = distance(pixelCenter(index % width, index / width))
            return abs(gap) > 1 && greys[index] != (gap < 0 ? 255 : 0)
        }
        #expect(wrong.isEmpty && greys.contains(255), sourceLocation: place)
    }

    private static func circle(_ point: SIMD2<Double>) -> Double {
        hypot(point.x - 30, point.y - 30) - 15
    }
    private static let circle = #"{"shape": "ellipse", "center": [0.25, 0.5], "size": [0.25, 0.5]"#

    @Test("Figures, their union and their inverse", arguments: ["cpu", "vulkan"])
    func figures(device: String) throws {
        // Turned by 45 degrees, this square is a diamond.
        let square =
            #"{"shape": "rectangle", "center": [0.75, 0.5], "size": [0.25, 0.5], "rotation": 45}"#
        expect(try greys(film(masked: "[\(Self.circle)}, \(square)]"), device: device)) {
            min(Self.circle($0), (abs($0.x - 90) + abs($0.y - 30)) / 2.0.squareRoot() - 15)
        }
        let corner = #"{"points": [[0, 0], [0.5, 0], [0, 1]], "invert": true}"#
        expect(try greys(film(masked: corner), device: device)) { point in
            point.min() < 1 ? 0 : (60 - point.sum()) / 2.0.squareRoot()
        }
    }

    @Test("A feather fades out beyond the edge, by smoothstep")
    func feather() throws {
        let row = Array(
            try greys(film(masked: Self.circle + #", "feather": 0.25}"#)).dropFirst(30 * 120))
        for x in 30..<70 {
            let expected = 255 * (1 - smoothstep(-0.5, 15.5, Self.circle(pixelCenter(x, 30))))
            #expect(abs(Double(row[x]) - expected) < 1.5)
        }
    }

    @Test("A mask stays on its subject under a crop, a fit, a turn and another size")
    func subject() throws {
        let keys = #""crop": [0, 0, 0.5, 0], "fit": "cover", "rotation": 180,"#
        let mask = #"{"shape": "ellipse", "center": [0.125, 0.25], "size": [0.125, 0.25]}"#
        expect(try greys(film(masked: mask, keys: keys), options: "--size 240x240"), width: 240) {
            hypot($0.x - 180, $0.y - 180) - 30
        }
    }

    @Test("A mask follows its keyframes, and a clip shows only within its own")
    func keyframes() throws {
        let mask = """
            {"shape": "ellipse", "size": [0.25, 0.5],
             "center": [{"at": 0, "value": [0, 0.5]}, {"at": 2, "value": [0.5, 0.5]}]}
            """
        let timeline =
            #"{"clips": [{"source": "black.png"}], "layers": [{"color": "white", "mask": \#(mask)}]}"#
        expect(try greys(timeline, options: "--at 1"), distance: Self.circle)
    }

    @Test("A colour, a matte and a layer can each be a mask")
    func pictures() throws {
        try workspace.ffmpeg(
            "-f lavfi -i color=s=120x60,format=gray,geq='255*lt(X,40)',format=rgb24 -frames:v 1 left.png"
        )
        expect(try greys(film(masked: #"{"matte": "left.png"}"#))) { $0.x - 40 }
        let layered =
            film(masked: #"{"matte": "@m"}"#).dropLast()
            + #", "layers": [{"id": "m", "source": "left.png", "opacity": 0}]}"#
        expect(try greys(String(layered))) { $0.x - 40 }
        let keyed = film(masked: #"{"color": "black"}"#).replacing("black.png", with: "left.png")
        #expect(Set(try greys(keyed)) == [255])
    }

    @Test("A video matte keeps to its source's times, also through the cache")
    func movingMatte() throws {
        for first in [0, 100] {
            try workspace.makeClip("matte.mp4", seconds: 1, first: first)
            try workspace.ffmpeg("-f lavfi -i color=white:s=64x64:r=30:d=1 white.mp4")
            try workspace.write(
                "film.json",
                #"{"clips": [{"source": "white.mp4", "in": 0.5, "mask": {"matte": "matte.mp4"}}]}"#)
            try workspace.halation("render film.json --cache-dir cache -y -o out.mp4")
            #expect(try workspace.frameNumbers("out.mp4") == Array(first + 15..<first + 30))
        }
    }

    @Test(
        "An adjustment layer acts on all below it, by its opacity and its mask",
        arguments: ["sdr", "hlg"])
    func adjustment(color: String) throws {
        let timeline = """
            {"output": {"color": "\(color)"}, "clips": [{"source": "black.png"}],
             "layers": [{"color": "white", "scale": 0.5, "anchor": [0, 0], "position": [0, 0]},
                        {"adjustment": true, "effects": ["negative.glsl"], "opacity": 0.75,
                         "mask": {"shape": "rectangle", "center": [0, 0.5], "size": [0.5, 2]}},
                        {"color": "black", "scale": 0.1, "anchor": [0, 1], "position": [0, 1]}]}
            """
        let found = try greys(timeline)
        let places: [(x: Int, y: Int, grey: Int)] = [(10, 10, 64), (100, 10, 0), (5, 57, 0)]
        for (x, y, grey) in places { #expect(abs(found[y * 120 + x] - grey) <= 1) }
        // A still of an HDR film is tone-mapped, which dims these bright tones.
        if color == "sdr" {
            #expect(abs(Double(found[45 * 120 + 10]) - 0.75 * 255) < 1)
            #expect(found[10 * 120 + 45] == 255)
        }
    }

    @Test("A matte that would start past its end is an error at its place")
    func lateMatte() throws {
        try workspace.makeClip("matte.mp4", seconds: 0.2)
        try workspace.write(
            "film.json", film(masked: #"{"matte": {"source": "matte.mp4", "in": 9}}"#))
        let run = try workspace.halation("frame film.json -o out.png")
        #expect(run.status != 0)
        #expect(run.errors.contains("clips[0].effects[0].mask.matte: the matte ends at"))
    }

    @Test("Pixelation keeps its place and its blocks on a face that a vertical export enlarges")
    func hiddenFace() throws {
        try workspace.ffmpeg(
            "-f lavfi -i color=s=240x120,format=gray,geq=X,format=rgb24 -frames:v 1 ramp.png")
        let timeline = """
            {"clips": [{"source": "ramp.png", "crop": [0.25, 0, 0.25, 0],
                        "effects": ["pixelate:size=10,region=0.5/0/0.625/1"]}]}
            """
        let row = try greys(timeline, options: "--size 120x240 --fit cover").prefix(120)
        // The source's columns 90 to 150 show at twice their size, and 120 to 150 are hidden.
        #expect(Set(row[..<58]).count > 25)
        for (block, start) in [60, 80, 100].enumerated() {
            let middle = 125 + 10 * block
            #expect(row[start..<start + 20].allSatisfy { abs($0 - middle) <= 1 })
        }
    }

    @Test("Many masked effects do not multiply the work")
    func many() throws {
        let effects = Array(
            repeating: Self.negative.replacing("@", with: Self.circle + "}"), count: 21)
        expect(
            try greys(
                #"{"clips": [{"source": "black.png", "effects": [\#(effects.joined(separator: ","))]}]}"#
            ), distance: Self.circle)
    }

    @Test(
        "A key that makes no sense is an error at its place",
        arguments: [
            (#""mask": {"points": [[0, 0], [1, 1]]}"#, "clips[0].mask.points"),
            (#""mask": [{"shape": "ellipse"}, {}]"#, "clips[0].mask[1]"),
            (#""mask": {"color": "white", "size": [1, 1]}"#, "clips[0].mask.size"),
            (#""mask": {"matte": "@none"}"#, "clips[0].mask.matte"),
            (#""stabilize": true"#, "clips[0].stabilize"),
            (#""adjustment": true"#, "clips[0].adjustment"),
        ])
    func mistakes(keys: String, place: String) throws {
        try workspace.write("film.json", #"{"clips": [{"source": "black.png", \#(keys)}]}"#)
        #expect(try workspace.halation("probe film.json").errors.contains("\(place): "))
    }
}
