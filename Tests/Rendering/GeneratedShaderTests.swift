import HalationCPU
import HalationCache
import HalationTestbed

struct GeneratedShaderTests {
    private let workspace: Workspace

    /// The fastest instruction set, running its steps with no machine code made of them.
    private static let uncompiled = CPURenderer(
        cache: DiskCache(folder: TestDevice.cacheFolder), threads: 2, mayCompile: false)

    init() throws {
        workspace = try Workspace()
    }

    @Test("A random shader draws the same on the CPU as on Vulkan", arguments: 1...24)
    func agreement(seed: Int) throws {
        var generator = ShaderGenerator(seed: seed)
        let glsl = generator.effect()
        let scene = Scene(
            try .noise(Size(70, 4), seed: seed), effects: [try Effect(glsl: glsl, in: workspace)])
        let (plan, sources) = try scene.plan(frame: seed % 6)
        let expected = try TestDevice.vulkan.renderer().render(plan, from: sources).frame
        #expect(Set(expected.format.size.places.map { expected[$0, $1].x }).count > 4, "\(glsl)")
        for renderer in try TestDevice.processors.map({ try $0.renderer() }) + [Self.uncompiled] {
            let result = try renderer.render(plan, from: sources).frame
            #expect(result.difference(from: expected) <= 1, "\(renderer.device.name): \(glsl)")
        }
    }

    @Test(
        "A constant table of any length gives its entries",
        arguments: [4, 20, 33, 150, 256, 257, 3_000])
    func tables(count: Int) throws {
        let entries = (0..<count).map { SIMD2($0 * 37 % 251, $0 % 256) }
        let list = entries.map { "vec2(\($0.x), \($0.y))" }
        let glsl = """
            const vec2 table[] = vec2[](\(list.joined(separator: ", ")));
            vec4 color(vec4 p) {
                ivec2 codes = ivec2(p.rg * 255.0 + 0.5);
                return vec4(table[(codes.x * 256 + codes.y) % \(count + 4) - 2] / 255.0, 0.0, 1.0);
            }
            """
        let source = try Frame.noise()
        let (plan, sources) = try Scene(source, effects: [Effect(glsl: glsl, in: workspace)]).plan()
        for renderer in try TestDevice.processors.map({ try $0.renderer() }) + [Self.uncompiled] {
            let error = try renderer.render(plan, from: sources).frame.error { x, y in
                let index =
                    (source[component: 0, x, y] * 256 + source[component: 1, x, y]) % (count + 4)
                    - 2
                return RGBA(
                    lowHalf: SIMD2(entries[index.clamped(to: 0...count - 1)]) / 255,
                    highHalf: [0, 1])
            }
            #expect(error < 0.5, "\(renderer.device.name)")
        }
    }

    @Test(
        "Machine code gives the very bits that the steps do",
        arguments: [
            "sin(x) + cos(y)", "atan(x, y) + tan(y)", "exp2(y) + log2(abs(x)) + pow(x, y)",
            "min(x, sqrt(y)) + max(sqrt(x), y)", "mix(x, y, p.b) + smoothstep(-9.0, y, x)",
            "float(uint(x * 1e7)) + float(int(y * 3e8)) + round(x) / y",
        ])
    func compiledBits(formula: String) throws {
        // The loop makes it run by blocks.
        let glsl = """
            vec4 color(vec4 p) {
                float x = (p.r - 0.5) * 900.0, y = (p.g - 0.5) * 20.0;
                for (int i = 0; i < int(p.b * 3.0); ++i) x *= 1.1;
                uint bits = floatBitsToUint(\(formula));
                if ((bits & 0x7FFFFFFFu) > 0x7F800000u) bits = 0u;
                uvec3 bytes = uvec3(bits, bits >> 8, bits >> 16 ^ bits >> 24) & 255u;
                return vec4(vec3(bytes) / 255.0, 1.0);
            }
            """
        let (plan, sources) = try Scene(.noise(), effects: [Effect(glsl: glsl, in: workspace)])
            .plan()
        let compiled = try TestDevice.quickest.renderer().render(plan, from: sources).frame
        #expect(
            try Self.uncompiled.render(plan, from: sources).frame.difference(from: compiled) == 0)
    }
}
