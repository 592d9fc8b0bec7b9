import HalationTestbed

struct LookupTableTests {
    private typealias RGB = SIMD3<Double>

    private let workspace: Workspace
    private let source: Frame

    init() throws {
        workspace = try Workspace()
        source = try Frame.noise()
    }

    private func rows(_ colors: [RGB]) -> String {
        colors.map { "\($0.x) \($0.y) \($0.z)\n" }.joined()
    }

    /// The rows of a 3D table, in which red changes fastest.
    private func cube(_ side: Int, _ value: (RGB) -> RGB) -> String {
        rows(
            (0..<side * side * side).map { index in
                let point = SIMD3(index % side, index / side % side, index / (side * side))
                return value(RGB(point) / Double(side - 1))
            })
    }

    private func error(
        of table: String, on device: TestDevice, intensity: Animated<ParameterValue> = 1,
        against formula: (RGB) -> RGB
    ) throws -> Double {
        let effect = Effect(try workspace.write("look.cube", table).path, ["intensity": intensity])
        return try Scene(source, effects: [effect]).render(on: device).error {
            RGBA(formula(source[$0, $1].rgb), 1)
        }
    }

    private static func swapped(_ color: RGB) -> RGB { RGB(color.y, color.z, 1 - color.x) }

    @Test(
        "A table of random colours gives what FFmpeg gives", arguments: TestDevice.all,
        [("lut3d", 2), ("lut3d", 5), ("lut1d", 7)])
    func likeFFmpeg(device: TestDevice, table: (filter: String, side: Int)) throws {
        var random = SeededGenerator(seed: table.side)
        let isCube = table.filter == "lut3d"
        let colors = (0..<(isCube ? table.side * table.side * table.side : table.side)).map { _ in
            RGB.zero.each { _ in random.double(0...1) }
        }
        let file = try workspace.write(
            "look.cube", "LUT_\(isCube ? 3 : 1)D_SIZE \(table.side)\n" + rows(colors))
        try workspace.write(
            "in.rgb",
            bytes: source.format.size.places.flatMap { x, y in
                (0..<3).map { UInt8(source[component: $0, x, y]) }
            })
        let bytes = try workspace.ffmpeg(
            "-f rawvideo -pix_fmt rgb24 -s \(source.format.size) -i in.rgb",
            "-vf \(table.filter)=look.cube:interp=\(isCube ? "tetrahedral" : "linear") -f rawvideo -"
        ).bytes
        let error = try source.through(file.path, on: device).error { x, y in
            RGBA(RGB((0..<3).map { Double(bytes[(y * 24 + x) * 3 + $0]) / 255 }), 1)
        }
        #expect(error <= 2)
    }

    @Test("Interpolation is tetrahedral", arguments: TestDevice.all)
    func tetrahedral(device: TestDevice) throws {
        // With only the white corner lit, trilinear interpolation would give the product.
        let table = "LUT_3D_SIZE 2\n" + cube(2) { RGB(repeating: $0.min()) }
        #expect(try error(of: table, on: device) { RGB(repeating: $0.min()) } <= 2)
    }

    @Test("Each component has its own domain, and is held at its ends", arguments: TestDevice.all)
    func domain(device: TestDevice) throws {
        let head = "DOMAIN_MIN -1 0.25 0\nDOMAIN_MAX 1 0.75 2\n"
        func share(_ color: RGB) -> RGB {
            ((color - [-1, 0.25, 0]) / [2, 0.5, 2]).each { $0.clamped(to: 0...1) }
        }
        let solid = head + "LUT_3D_SIZE 3\n" + cube(3, Self.swapped)
        #expect(try error(of: solid, on: device) { Self.swapped(share($0)) } <= 2)
        let curve = "LUT_1D_SIZE 2\n" + head + rows([.one, .zero])
        #expect(try error(of: curve, on: device) { 1 - share($0) } <= 2)
    }

    @Test("A shaper feeds the cube, each over its own range", arguments: TestDevice.all)
    func shaper(device: TestDevice) throws {
        let table =
            "LUT_1D_SIZE 65\nLUT_1D_INPUT_RANGE 0 2\nLUT_3D_SIZE 4\nLUT_3D_INPUT_RANGE 0 1.25\n"
            + rows((0...64).map { RGB(repeating: pow(Double($0) / 32, 2)) }) + cube(4, Self.swapped)
        #expect(try error(of: table, on: device) { Self.swapped($0 * $0 / 1.25) } <= 2)
    }

    @Test("Video range is codes 64 to 940 of 1023", arguments: TestDevice.all)
    func videoRange(device: TestDevice) throws {
        let identity = "LUT_3D_SIZE 2\n" + cube(2) { $0 }
        #expect(
            try error(of: "LUT_IN_VIDEO_RANGE\n" + identity, on: device) { (64 + 876 * $0) / 1_023 }
                <= 2)
        #expect(
            try error(of: "LUT_OUT_VIDEO_RANGE\n" + identity, on: device) {
                (1_023 * $0 - 64) / 876
            }
                <= 2)
    }

    @Test("Intensity mixes in results, which are not clipped", arguments: TestDevice.all)
    func intensity(device: TestDevice) throws {
        let table = "LUT_3D_SIZE 2\n" + cube(2) { 3 * $0 - 1 }
        #expect(try error(of: table, on: device, intensity: 0.25) { 1.5 * $0 - 0.25 } <= 2)
    }

    @Test(
        "An input LUT gets the source's own values, with no tone map, before any effect",
        arguments: TestDevice.all, [Transfer.sdr, .hlg])
    func inputLut(device: TestDevice, transfer: Transfer) throws {
        var scene = Scene(source, effects: [Effect("brightness", ["amount": 0.5])])
        scene.timeline.clips[0].sourceColor.transfer = transfer
        scene.timeline.clips[0].sourceColor.primaries = try Primaries(named: "bt2020")
        scene.timeline.clips[0].inputLut = try workspace.write(
            "log.cube", "LUT_3D_SIZE 3\n" + cube(3, Self.swapped))
        let result = try scene.render(on: device)
        #expect(result.error { RGBA(Self.swapped(source[$0, $1].rgb) / 2, 1) } <= 2)
    }

    @Test(
        "A file as programs and people save it reads like the clean one", arguments: TestDevice.all)
    func asSaved(device: TestDevice) throws {
        let table =
            "\u{FEFF}# Made by hand\r\nTITLE My #1 look\r\n\r\n  lut_1d_size\t2 # points\r\n"
            + "1E0\t+1.  1.0000000000\r-0 .0 0e-3"
        #expect(try error(of: table, on: device) { 1 - $0 } <= 2)
    }

    @Test("An unknown keyword is a warning that names it")
    func unknownKeyword() throws {
        let file = try workspace.write("look.cube", "LUT_1D_SIZE 2\nGAMMA 2.2\n0 0 0\n1 1 1\n")
        let warnings = try Scene(source, effects: [Effect(file.path)]).composition().warnings
        #expect(warnings.map(\.place) == ["2"])
        #expect(warnings.first?.message.contains("\"GAMMA\"") == true)
    }

    @Test(
        "A bad file's error names the line and the cause",
        arguments: [
            ("", nil, "no LUT_1D_SIZE or LUT_3D_SIZE"),
            ("LUT_3D_SIZE 2\n0 0 0\n", nil, "calls for 8 rows, but it has 1"),
            ("LUT_1D_SIZE 2\n0 0 0\n1 1 1\n1 1 1", nil, "calls for 2 rows, but it has 3"),
            ("LUT_1D_SIZE 2\n0 0 0\n1 1\n", "3", "not 3 numbers"),
            ("LUT_1D_SIZE 2\n0,5 0,5 0,5\n1 1 1\n", "2", "not 3 numbers"),
            ("LUT_1D_SIZE 2\n0 0 0\n1 nan 1\n", "3", "not 3 numbers"),
            ("LUT_1D_SIZE 2\n0 0 0\nnan 1 1\n", "3", "not 3 numbers"),
            ("LUT_3D_SIZE 1\n0 0 0\n", "1", "at least 2"),
            ("LUT_3D_SIZE 130\n", "1", "limit of 129"),
            ("LUT_1D_SIZE 65537\n", "1", "limit of 65536"),
            ("LUT_1D_SIZE 2\nDOMAIN_MAX 1 0 1\n0 0 0\n1 1 1\n", nil, "must end above"),
        ] as [(String, String?, String)])
    func errors(text: String, line: String?, cause: String) throws {
        let file = try workspace.write("bad.cube", text)
        let error = try failure { try Scene(source, effects: [Effect(file.path)]).composition() }
        #expect(error.file == file.path)
        #expect(error.place == line)
        #expect(error.message.contains(cause))
    }
}
