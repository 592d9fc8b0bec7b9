import HalationTestbed

/// The texture functions of GLSL ES 3.1, on the clip as a `sampler2D`.
struct SamplingTests {
    private static let size = Size(16, 8)
    private let workspace: Workspace
    private let source: Frame

    init() throws {
        workspace = try Workspace()
        source = try Frame.noise(Self.size)
    }

    private func render(_ read: String, before: String = "", on device: TestDevice) throws -> Frame
    {
        let glsl = """
            \(before)
            vec4 read(sampler2D image, vec2 at, ivec2 pixel) { return \(read); }
            vec4 effect(vec2 uv) {
                ivec2 pixel = ivec2(uv * resolution);
                return vec4(read(\(before.isEmpty ? "source" : "copy"), uv, pixel).rgb, 1.0);
            }
            """
        return try Scene(source, effects: [Effect(glsl: glsl, in: workspace)]).render(on: device)
    }

    /// A pixel of one level, which is the mean of those that it covers. The edges are extended.
    private func texel(_ x: Int, _ y: Int, level: Int = 0) -> RGBA {
        let block = Size(1 << level, min(1 << level, 8))
        let (x, y) = (
            x.clamped(to: 0...16 / block.width - 1), y.clamped(to: 0...8 / block.height - 1)
        )
        return block.places.reduce(RGBA.zero) {
            $0 + source[x * block.width + $1.x, y * block.height + $1.y]
        } / Double(block.area)
    }

    /// A bilinear read of one level at a pixel's centre.
    private func filtered(_ x: Int, _ y: Int, level: Int) -> RGBA {
        let point = pixelCenter(x, y) / Double(1 << level) - 0.5
        let first = point.rounded(.down)
        return Size(2, 2).places.reduce(RGBA.zero) { sum, corner in
            let place = first + SIMD2(Double(corner.x), Double(corner.y))
            let weight = (1 - abs(point.x - place.x)) * (1 - abs(point.y - place.y))
            return sum + weight * texel(Int(place.x), Int(place.y), level: level)
        }
    }

    @Test(
        "An offset is in whole pixels", arguments: [TestDevice.vulkan, .quickest],
        [
            "textureOffset(image, at, ivec2(2, -1))",
            "textureLodOffset(image, at, 0.0, ivec2(2, -1))",
            "texelFetchOffset(image, pixel, 0, ivec2(2, -1))",
            "textureProjOffset(image, vec3(at, 1) * 3.0, ivec2(2, -1))",
            "textureProjLodOffset(image, vec4(at, 9, 1) * 2.0, 0.0, ivec2(2, -1))",
            "textureGradOffset(image, at, vec2(0.01), vec2(0.0), ivec2(2, -1))",
        ])
    func offsets(device: TestDevice, read: String) throws {
        #expect(try render(read, on: device).error { texel($0 + 2, $1 - 1) } <= 1.5)
    }

    @Test("A gather gives one component of four pixels", arguments: TestDevice.all)
    func gathering(device: TestDevice) throws {
        let error = try render("textureGatherOffset(image, at, ivec2(-1, 0), 1)", on: device).error
        {
            [texel($0 - 1, $1 + 1).y, texel($0, $1 + 1).y, texel($0, $1).y, 1]
        }
        #expect(error <= 1.5)
    }

    @Test(
        "Each way to ask for a level gets it", arguments: [TestDevice.vulkan, .quickest],
        [
            ("textureLod(image, at, 1.0)", 1.0), ("textureLod(image, at, 2.25)", 2.25),
            ("textureLod(image, at, 30.0)", 4), ("texture(image, at, 2.0)", 2),
            ("textureGrad(image, at, vec2(0.5, 0.0), vec2(0.0, 0.25))", 3),
            ("textureProjLod(image, vec3(at, 1) * 2.0, 0.5)", 0.5),
        ])
    func levels(device: TestDevice, sample: (read: String, level: Double)) throws {
        let (lower, share) = (Int(sample.level), sample.level - sample.level.rounded(.down))
        let error = try render(sample.read, on: device).error {
            filtered($0, $1, level: lower) * (1 - share) + filtered(
                $0, $1, level: min(lower + 1, 4)) * share
        }
        #expect(error <= 2)
    }

    @Test("A pass can be handed on too, and its levels fetched", arguments: TestDevice.all)
    func passes(device: TestDevice) throws {
        let pass = "#pragma pass copy = same\nvec4 same(vec2 uv) { return source(uv); }"
        let read = "texelFetch(image, pixel / 4, 2) * float(textureSize(image, 2) == ivec2(4, 2))"
        #expect(
            try render(read, before: pass, on: device).error { texel($0 / 4, $1 / 4, level: 2) }
                <= 1.5)
    }

    @Test(
        "Reads at whole pixels extend the edges, in every strip and block",
        arguments: TestDevice.all, [1, 7])
    func wholePixels(device: TestDevice, side: Int) throws {
        let glsl = """
            vec4 effect(vec2 uv) {
                vec4 sum = vec4(0.0);
                for (int i = 0; i < \(side * side); ++i) {
                    vec2 offset = vec2(i % \(side) * 9 - 40, i / \(side) - 1);
                    sum += source(uv + offset / resolution) * float(i + 1);
                }
                return sum / sum.a;
            }
            """
        let wide = try Frame.noise(Size(810, 3))
        let error = try Scene(wide, effects: [Effect(glsl: glsl, in: workspace)]).render(on: device)
            .error { x, y in
                let sum = (0..<side * side).reduce(RGBA.zero) { sum, index in
                    let (column, row) = (x + index % side * 9 - 40, y + index / side - 1)
                    return sum + wide[column.clamped(to: 0...809), row.clamped(to: 0...2)]
                        * Double(index + 1)
                }
                return sum / sum.w
            }
        #expect(error <= 1.5)
    }
}
