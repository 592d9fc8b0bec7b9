import HalationTestbed

/// Photographs in HEIF's boxes, which libav reads as it does QuickTime films.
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

    @Test("A photograph in tiles is refused, and no one tile stands in for it")
    func tiled() async throws {
        try workspace.write(
            "in.avif", bytes: Self.grid(of: workspace.ffmpeg(Self.picture, "-f obu -").bytes))
        let error = try await failure { try await workspace.still(ofFile: "in.avif") }
        #expect(error.code == .unsupportedMedia)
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
