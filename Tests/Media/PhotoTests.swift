import HalationTestbed

/// Photographs, drawings and animations, in the formats that people have them in.
struct PhotoTests {
    let workspace: Workspace

    init() throws {
        workspace = try Workspace()
    }

    private static let picture = "-f lavfi -i color=s=64x64 -frames:v 1 -c:v libaom-av1 -cpu-used 8"

    @Test("An AVIF photograph is a still, and not a film of one second")
    func single() async throws {
        try workspace.ffmpeg(Self.picture, "in.avif")
        let timeline = Timeline(clips: [Clip(source: workspace["in.avif"])])
        #expect(try await TestDevice.quickest.engine().build(timeline).duration == 5)
        #expect(try await workspace.still(ofFile: "in.avif").size == Size(64, 64))
    }

    @Test("A photograph in tiles is whole")
    func tiled() async throws {
        try workspace.write(
            "in.avif", bytes: Self.grid(of: workspace.ffmpeg(Self.picture, "-f obu -").bytes))
        #expect(try await workspace.still(ofFile: "in.avif").size == Size(128, 64))
    }

    /// Red at the top left, green at the top right, and clear below if it has alpha.
    private func makeCorners(alpha: Bool = false) throws {
        try workspace.ffmpeg(
            "-f lavfi -i color=s=128x64,format=gbrap,geq=r='255*lt(X,64)*lt(Y,32)':g='255*gte(X,64)*lt(Y,32)'"
                + ":b='255*gte(Y,32)':a='255*lt(Y,32)'",
            "-frames:v 1 -pix_fmt \(alpha ? "rgba" : "rgb24") a.png")
    }

    /// Gives a copy of that picture an orientation, with libvips's own command.
    private func save(_ name: String, orientation: Int) throws {
        try workspace.run("vips copy a.png a.v".words)
        let field = #"<field type="gint" name="orientation">\#(orientation)</field>"#
        try workspace.write(
            "a.xml",
            #"<root xmlns="http://www.vips.ecs.soton.ac.uk/vips/8.14.1"><header/><meta>\#(field)</meta></root>"#
        )
        try workspace.run(["sh", "-c", "vipsedit --setext a.v < a.xml"])
        // Only JPEG is given EXIF data where there was none.
        try workspace.run("vips copy a.v a.jpg[Q=98]".words)
        try workspace.run("vips copy a.jpg \(name)".words)
    }

    /// Where EXIF's orientations 1 to 8 put the stored top left corner, in halves of the picture.
    private static let corners = [(0, 0), (1, 0), (1, 1), (0, 1), (0, 0), (1, 0), (1, 1), (0, 1)]

    private func expectRed(in still: Still, for orientation: Int) throws {
        let (x, y) = Self.corners[orientation - 1]
        let place = (still.size.width / 4 * (1 + 2 * x), still.size.height / 4 * (1 + 2 * y))
        #expect(
            try distance(still.colors(at: [place])[0], [255, 0, 0, 255]) <= 8, "\(orientation)")
    }

    @Test("Orientation applies in every format", arguments: ["jpg", "png", "webp", "tif"])
    func orientation(ending: String) async throws {
        try makeCorners()
        for orientation in [3, 6, 7] {
            try save("in.\(ending)", orientation: orientation)
            let still = try await workspace.still(ofFile: "in.\(ending)")
            #expect(still.size == (orientation > 4 ? Size(64, 128) : Size(128, 64)))
            try expectRed(in: still, for: orientation)
        }
    }

    @Test("Each image of a sequence is turned by its own tag")
    func sequenceOrientation() async throws {
        try makeCorners()
        for orientation in 1...8 {
            try save("s\(orientation).jpg", orientation: orientation)
        }
        let engine = try TestDevice.quickest.engine()
        let json =
            #"{"output": {"size": "64x64", "fps": 1}, "clips": [{"source": "s%d.jpg", "fit": "stretch"}]}"#
        let film = try await engine.build(Timeline(json: json, folder: workspace.folder))
        for orientation in 1...8 {
            try expectRed(
                in: await engine.frame(of: film, at: Rational(orientation - 1)), for: orientation)
        }
    }

    @Test("An AVIF keeps its alpha through each turn", arguments: [(0, 1), (1, 8), (2, 3), (3, 6)])
    func turnedAlpha(quarters: Int, orientation: Int) async throws {
        try makeCorners(alpha: true)
        try workspace.run("avifenc -s 10 -l --irot \(quarters) a.png in.avif".words)
        let still = try await workspace.still(ofFile: "in.avif")
        try expectRed(in: still, for: orientation)
        #expect(try still.rgba().enumerated().count { $0 % 4 == 3 && $1 == 0 } == 64 * 64)
    }

    @Test(
        "Each kind of file gives the colour that was put in it",
        arguments: [
            ("in.heic", "heif-enc -L a.png -o in.heic"), ("in.jxl", "vips copy a.png in.jxl"),
            ("in.tif", "vips copy a.png in.tif[compression=jpeg]"),
            ("in.tif", "vips copy a.png in.tif[tile,bigtiff]"),
            ("in.tif", "vips colourspace a.png in.tif lab"),
            ("in.tif", "vips colourspace a.png in.tif scrgb"),
            ("in.jpg", "vips icc_transform a.png in.jpg[Q=98] p3 --input-profile srgb"),
            ("in.png", "vips icc_transform a.png in.png p3 --input-profile srgb --depth 16"),
            ("in.jpg", "vips icc_transform a.png in.jpg[Q=98] cmyk --input-profile srgb"),
            ("in.tga", "ffmpeg -v error -i a.png in.tga"),
        ])
    func colors(name: String, command: String) async throws {
        try workspace.ffmpeg("-f lavfi -i color=0xB4503C:s=64x64,format=rgb24 -frames:v 1 a.png")
        try workspace.run(command.words)
        let found = try await workspace.still(ofFile: name).colors(at: [(32, 32)])[0]
        // Without its profile, the P3 picture would be 12 off in red.
        #expect(distance(found, [0xB4, 0x50, 0x3C, 255]) <= 4, "\(found)")
    }

    @Test("An animated WebP plays each page for its own time, in either direction")
    func animation() async throws {
        try workspace.makeClip(
            "in.webp", rate: 10, seconds: 1,
            options: "-vf select='not(eq(n,3))' -fps_mode passthrough -c:v libwebp_anim -lossless 1"
        )
        var reversed = Clip(source: workspace["in.webp"], in: 0.5)
        reversed.reverse = true
        try await workspace.export(
            Timeline(clips: [Clip(source: workspace["in.webp"]), reversed]), to: "out.y4m")
        #expect(
            try workspace.frameNumbers("out.y4m") == [0, 1, 2, 2, 4, 5, 6, 7, 8, 9, 9, 8, 7, 6, 5])
    }

    private static func drawing(_ content: String) -> String {
        #"<svg xmlns="http://www.w3.org/2000/svg" width="12" height="12"><rect width="12" height="12"/>\#(content)</svg>"#
    }

    @Test(
        "A drawing is sharp at the size that it is placed at",
        arguments: [
            #"{"source": "in.svg"}"#, #"{"timeline": {"clips": [{"source": "in.svg"}]}}"#,
        ])
    func sharpDrawing(clip: String) async throws {
        try workspace.write("in.svg", Self.drawing(#"<rect width="6" height="12" fill="white"/>"#))
        let still = try await workspace.still(
            of: #"{"output": {"size": "240x240"}, "clips": [\#(clip)]}"#)
        #expect(try still.colors(at: [(119, 100), (120, 100)]).map { $0[0] } == [255, 0])
    }

    @Test("A drawing opens no other file")
    func closedDrawing() async throws {
        try workspace.ffmpeg("-f lavfi -i color=red:s=12x12 -frames:v 1 red.png")
        let images = ["red.png", workspace["red.png"].path, workspace["red.png"].absoluteString].map
        {
            #"<image href="\#($0)" width="12" height="12"/>"#
        }
        try workspace.write("in.svg", Self.drawing(images.joined()))
        #expect(
            try await workspace.still(ofFile: "in.svg").colors(at: [(6, 6)]) == [[0, 0, 0, 255]])
    }

    @Test(
        "A drawing warns of a file that it would draw, and of no other link",
        arguments: [
            (#"<image width="12" href="a.png"/>"#, true),
            (#"<use xmlns:x="http://www.w3.org/1999/xlink" x:href = 'a.png#b'/>"#, true),
            (#"<!-- <g> --><image id="href=" href="a.png"/>"#, true),
            (#"<!-- <g/><image href="a.png"/> -->"#, false),
            (#"<image href="data:image/png;base64,"/>"#, false),
            (##"<use href="#b"/><a href="a.png"/>"##, false),
        ])
    func linkedFile(content: String, warns: Bool) throws {
        try workspace.write("in.svg", Self.drawing(content))
        let warnings = try SourceInfo(probing: workspace["in.svg"]).warnings
        #expect(warnings.map(\.code) == (warns ? [.missingImage] : []))
        #expect(warnings.allSatisfy { $0.message.contains("a.png") })
    }

    @Test(
        "A film with no photograph does not load libvips",
        arguments: [("in.mp4", false), ("in.png", true)])
    func startUp(name: String, loads: Bool) throws {
        try workspace.ffmpeg("-f lavfi -i color=s=16x16 -frames:v 1", name)
        let log = try workspace.halation(
            "frame \(name) --at 0 -o out.png", environment: ["LD_DEBUG": "files"])
        #expect(log.errors.contains("libvips") == loads)
    }

    /// Two of a tile side by side, by ISO/IEC 23008-12. Item 1 is the grid, and 2 and 3 the tiles.
    private static func grid(of tile: [UInt8]) -> [UInt8] {
        func words(_ values: Int...) -> [UInt8] {
            values.flatMap { [UInt8($0 >> 8), UInt8($0 & 0xFF)] }
        }
        func text(_ text: String) -> [UInt8] { Array(text.utf8) }
        func box(_ name: String, _ parts: [UInt8]...) -> [UInt8] {
            words(0, parts.joined().count + 8) + text(name) + parts.joined()
        }
        func item(_ number: Int, _ type: String) -> [UInt8] {
            box("infe", words(0x200, 0, number, 0), text(type), [0])
        }
        let brand = box("ftyp", text("avif"), words(0, 0), text("avifmif1"))
        let start = brand.count + 8
        let places = box(
            "iloc", words(0, 0, 0x4400, 3), words(1, 0, 1, 0, start, 0, 8),
            words(2, 0, 1, 0, start + 8, 0, tile.count), words(3, 0, 1, 0, start + 8, 0, tile.count)
        )
        let properties = box(
            "ipco", box("ispe", words(0, 0, 0, 128, 0, 64)), box("ispe", words(0, 0, 0, 64, 0, 64)),
            box("av1C", [0x81, 0, 0x0C, 0]))
        let uses = box("ipma", words(0, 0, 0, 3), [0, 1, 1, 1, 0, 2, 2, 2, 0x83, 0, 3, 2, 2, 0x83])
        let description = box(
            "meta", words(0, 0),
            box("hdlr", words(0, 0, 0, 0), text("pict"), words(0, 0, 0, 0, 0, 0, 0)),
            box("pitm", words(0, 0, 1)), places,
            box("iinf", words(0, 0, 3), item(1, "grid"), item(2, "av01"), item(3, "av01")),
            box("iref", words(0, 0), box("dimg", words(1, 2, 2, 3))), box("iprp", properties, uses))
        return brand + box("mdat", words(0, 1, 128, 64), tile) + description
    }
}
