import HalationCache
import HalationTestbed

struct ImageParameterTests {
    private static let shows = "vec4 effect(vec2 uv) { return texture(map, uv); }"
    private let bench: Bench
    private var workspace: Workspace { bench.workspace }

    init() throws {
        bench = try Bench()
    }

    @Test(
        "An image is bilinear, and wraps as its annotation says", arguments: Bench.devices,
        ["clamp", "repeat", "mirror"])
    func wrapping(device: TestDevice, wrap: String) async throws {
        try workspace.write(
            "a.glsl",
            """
            uniform sampler2D map; // [\(wrap)]
            vec4 effect(vec2 uv) {
                return texture(map, (uv * resolution - vec2(5.25, 2.5)) / vec2(textureSize(map, 0)));
            }
            """)
        func wrapped(_ index: Int, _ count: Int) -> Int {
            let phase = (index + 4 * count) % (2 * count)
            return wrap == "clamp"
                ? index.clamped(to: 0...count - 1)
                : wrap == "repeat" ? phase % count : min(phase, 2 * count - 1 - phase)
        }
        let error = try await bench.render("a:map=image.pam", on: device).error { x, y in
            func row(_ y: Int) -> RGBA {
                0.75 * bench.image[wrapped(x - 5, 4), wrapped(y, 3)]
                    + 0.25 * bench.image[wrapped(x - 6, 4), wrapped(y, 3)]
            }
            return (row(y - 2) + row(y - 3)) / 2
        }
        #expect(error <= 2)
    }

    @Test(
        "An image with mipmaps is averaged where it is shrunk", arguments: Bench.devices,
        ["repeat", "mirror"])
    func mipmaps(device: TestDevice, wrap: String) async throws {
        try workspace.write(
            "a.glsl",
            "uniform sampler2D map; // [\(wrap), mipmaps]\nvec4 color(vec4 p) { return texture(map, uv * 40.3); }"
        )
        let mean = Bench.size.places.reduce(RGBA.zero) { $0 + bench.next[$1.x, $1.y] } / 128
        #expect(try await bench.render("a:map=next.pam", on: device).error { _, _ in mean } <= 1.5)
    }

    @Test("The levels of an image that repeats blend across its seam", arguments: Bench.devices)
    func repeatingLevels(device: TestDevice) async throws {
        try workspace.write(
            "a.glsl",
            "uniform sampler2D map; // [repeat]\nvec4 color(vec4 p) { return textureLod(map, vec2(1.0), 1.0); }"
        )
        let corners = Size(4, 4).places.reduce(RGBA.zero) {
            $0 + bench.next[($1.x + 14) % 16, ($1.y + 6) % 8]
        }
        #expect(
            try await bench.render("a:map=next.pam", on: device).error { _, _ in corners / 16 }
                <= 1.5)
    }

    @Test("Data keeps its colours where its alpha is zero", arguments: Bench.devices)
    func data(device: TestDevice) async throws {
        try bench.save(
            .picture(Size(2, 2), hasAlpha: true) { _, _ in [0.2, 0.4, 0.6, 0] }, as: "d.pam")
        try workspace.write(
            "a.glsl",
            "uniform sampler2D map;\nvec4 color(vec4 p) { return vec4(texture(map, uv).gba, 1); }")
        let result = try await bench.render("a:map=d.pam", on: device)
        #expect(result.error { _, _ in [0.4, 0.6, 0, 1] } <= 1)
    }

    @Test("A colour image comes in the effect's own light", arguments: Bench.devices)
    func color(device: TestDevice) async throws {
        try workspace.write(
            "a.glsl", "#pragma linear\nuniform sampler2D map; // [color]\n" + Self.shows)
        let result = try await bench.render("a:map=next.pam", on: device)
        #expect(result.error { bench.next[$0, $1] } <= 1.5)
    }

    @Test("A default counts from the effect's folder, and images are inputs")
    func defaults() async throws {
        try bench.save(bench.next, as: "fx/a b.pam")
        try workspace.write("fx/a.glsl", "uniform sampler2D map = \"a b.pam\";\n" + Self.shows)
        let result = try await bench.render("fx/a.glsl", on: .quickest)
        #expect(result.error { bench.next[$0, $1] } <= 1)
        let inputs = try await bench.build("fx/a", "fx/a:map=image.pam").inputs
        #expect(Set(inputs).isSuperset(of: [workspace["fx/a b.pam"], workspace["image.pam"]]))
        let moved = try bench.timeline(["fx/a:map=image.pam"]).json(relativeTo: workspace["fx"])
        #expect(moved.contains("\"\(workspace["image.pam"].path)\""))
    }

    @Test("A missing image is an error, and one that is not given a warning")
    func faults() async throws {
        try workspace.write("a.glsl", "uniform sampler2D map;\n" + Self.shows)
        let error = try await failure { try await bench.build("a:map=none.png") }
        #expect((error.code, error.place) == (.unreadableFile, "clips[0].effects[0].params.map"))
        #expect(
            try await failure { try await bench.build("a:map=a.glsl") }.code == .unsupportedMedia)
        #expect(try await bench.build("a").warnings.map(\.code) == [.missingImage])
    }

    @Test(
        "What a confined effect includes or loads is confined too",
        arguments: [
            "#include \"../secret.glsl\"", "#include \"../missing.glsl\"",
            "uniform sampler2D map = \"../image.pam\";",
        ])
    func confinement(line: String) async throws {
        try workspace.write("secret.glsl", "")
        try workspace.write("fx/a.glsl", line + "\nvec4 color(vec4 p) { return p; }")
        let engine = try TestDevice.quickest.engine()
        let timeline = try bench.timeline(["fx/a"])
        // What an earlier build has read is refused all the same.
        _ = try? await engine.build(timeline)
        let error = try await failure {
            try await engine.build(timeline, confinedTo: [workspace["fx"], workspace["clip.pam"]])
        }
        #expect(error.code == .forbiddenFile)
    }

    @Test("A store reads a file again only when it has changed, and the digest follows")
    func store() throws {
        let decoded = Guarded(0)
        let store = EffectStore { _ in
            SourceInfo(container: "")
        } decode: { [bench] url in
            decoded.withLock { $0 += 1 }
            let digest = try Data(contentsOf: url).withUnsafeBytes(Digest.init)
            return EffectImage(bench.image, orientation: .upright, digest: digest)
        }
        func read(_ name: String) throws -> EffectDefinition {
            let library = EffectLibrary(folders: [workspace.folder], store: store)
            var definition = try library.definition(named: name)
            for parameter in definition.file.parameters where parameter.isImage {
                definition.images[parameter.name] = try library.image(
                    for: parameter, of: definition, at: nil)
            }
            return definition
        }
        try workspace.write("b.glsl", "uniform sampler2D map = \"image.pam\";")
        try workspace.write("a.glsl", "#include \"b.glsl\"\n" + Self.shows)
        try workspace.write("look.cube", "LUT_1D_SIZE 2\n0 0 0\n1 1 1\n")
        let (effect, look) = (try read("a"), try read("look"))
        #expect(try read("a").file === effect.file && read("look").table === look.table)
        #expect(decoded.current == 1)

        try bench.save(bench.next, as: "image.pam")
        let repainted = try read("a")
        try workspace.write("b.glsl", "uniform sampler2D map = \"image.pam\"; // [repeat]")
        try workspace.write("look.cube", "LUT_1D_SIZE 2\n0 0 0\n1 1 0.5\n")
        let all = [effect, look, repainted, try read("a"), try read("look")]
        #expect(Set(all.map(\.digest)).count == all.count)
        #expect(decoded.current == 2)
    }
}
