import HalationCPU
import HalationTestbed

/// Some GLSL, and the same worked out in Swift. The body gets a pixel's red and green as `a` and
/// `b`, their code values as `i` and `j`, and its column as `x`.
private struct Sample: Sendable, CustomTestStringConvertible {
    typealias Inputs = (a: Double, b: Double, i: Int, j: Int, x: Int)

    let testDescription: String
    let glsl: String
    let expected: @Sendable (Inputs) -> [Double]

    init(
        _ name: String, globals: String = "", _ body: String,
        _ expected: @escaping @Sendable (Inputs) -> [Double]
    ) {
        testDescription = name
        glsl = """
            \(globals)
            vec3 body(float a, float b, int i, int j, int x) { \(body) }
            vec4 color(vec4 p) {
                return vec4(body(p.r, p.g, int(p.r * 255.0 + 0.5), int(p.g * 255.0 + 0.5), int(uv.x * resolution.x)), 1.0);
            }
            """
        self.expected = expected
    }

    private static func codes(_ numbers: Int...) -> [Double] { numbers.map { Double($0) / 255 } }

    static let maths = [
        Sample("powers", "return vec3(pow(a, 2.2), exp(-3.0 * b), log(1.0 + a));") {
            [pow($0.a, 2.2), exp(-3 * $0.b), log(1 + $0.a)]
        },
        Sample("roots", "return vec3(sqrt(a), inversesqrt(1.0 + 9.0 * b), a / (1.0 + b));") {
            [$0.a.squareRoot(), 1 / (1 + 9 * $0.b).squareRoot(), $0.a / (1 + $0.b)]
        },
        Sample(
            "waves", "return 0.5 + 0.3 * vec3(sin(90.0 * a - 45.0), cos(90.0 * b - 45.0), tan(a));"
        ) {
            [sin(90 * $0.a - 45), cos(90 * $0.b - 45), tan($0.a)].map { 0.5 + 0.3 * $0 }
        },
        Sample(
            "angles",
            "return 0.5 + vec3(atan(a - 0.5, b - 0.5), asin(2.0 * a - 1.0), acos(b)) / 7.0;"
        ) {
            [atan2($0.a - 0.5, $0.b - 0.5), asin(2 * $0.a - 1), acos($0.b)].map { 0.5 + $0 / 7 }
        },
        Sample("hyperbolas", "return vec3(tanh(3.0 * a), sinh(b) / cosh(a), asinh(a));") {
            [tanh(3 * $0.a), sinh($0.b) / cosh($0.a), asinh($0.a)]
        },
        Sample(
            "rounding",
            "float v = float(i - 128) / 4.0 + 0.1; return 0.5 + vec3(floor(v), ceil(v), trunc(v) + fract(v)) / 70.0;"
        ) {
            let v = Double($0.i - 128) / 4 + 0.1
            return [floor(v), ceil(v), trunc(v) + v - floor(v)].map { 0.5 + $0 / 70 }
        },
        Sample(
            "steps",
            "return vec3(smoothstep(0.2, 0.7, a), step(0.5, b) * (0.5 + 0.5 * sign(a - 0.5)), mod(float(i), 7.0) / 7.0);"
        ) {
            let eased = smoothstep(0.2, 0.7, $0.a)
            return [eased, $0.a > 0.5 && $0.b > 0.5 ? 1 : 0, Double($0.i % 7) / 7]
        },
        Sample(
            "integers",
            "return vec3((i - 100) / (j % 9 + 1) + 100, clamp(abs(i - j), 9, 99), (i ^ j) >> (x & 3)) / 255.0;"
        ) {
            codes(
                ($0.i - 100) / ($0.j % 9 + 1) + 100, abs($0.i - $0.j).clamped(to: 9...99),
                ($0.i ^ $0.j) >> ($0.x & 3))
        },
        Sample(
            "hashing",
            "uint h = uint(i * 256 + j) * 2654435761u; return vec3(h >> 24, h % 251u, float(h) / 16843009.0) / 255.0;"
        ) {
            let hash = Int(UInt32($0.i * 256 + $0.j) &* 2_654_435_761)
            return codes(hash >> 24, hash % 251, hash / 16_843_009)
        },
        Sample(
            "vectors",
            "vec3 v = vec3(a, b, 1.0); return vec3(normalize(v).x, cross(v, vec3(1, 0, 0)).z + 1.0, distance(v.xy, vec2(0.5)));"
        ) {
            [
                $0.a / ($0.a * $0.a + $0.b * $0.b + 1).squareRoot(), 1 - $0.b,
                hypot($0.a - 0.5, $0.b - 0.5),
            ]
        },
        Sample(
            "matrices",
            "mat2 m = mat2(2.0, a, b, 3.0); return vec3(m * vec2(0.1, 0.2), (inverse(m) * transpose(m))[1][0] + 0.5);"
        ) {
            [0.2 + 0.2 * $0.b, 0.1 * $0.a + 0.6, 3 * ($0.a - $0.b) / (6 - $0.a * $0.b) + 0.5]
        },
    ]

    static let control = [
        Sample(
            "branches",
            "if (a > 0.5) { if (b > 0.5) return vec3(a); b = pow(b, 1.5); } else if (x > 40 && sqrt(b) < 0.5) a = 1.0; return vec3(a, b, 0.0);"
        ) {
            if $0.a > 0.5 { return $0.b > 0.5 ? [$0.a, $0.a, $0.a] : [$0.a, pow($0.b, 1.5), 0] }
            return [$0.x > 40 && $0.b < 0.25 ? 1 : $0.a, $0.b, 0]
        },
        Sample(
            "strips that agree",
            "if (x >= 600) { a = pow(a, 1.7); b = pow(b, 0.6); } return vec3(a, b, x < 512 ? exp(-a) * exp2(-b) : 0.0);"
        ) {
            $0.x >= 600
                ? [pow($0.a, 1.7), pow($0.b, 0.6), 0]
                : [$0.a, $0.b, $0.x < 512 ? exp(-$0.a) * exp2(-$0.b) : 0]
        },
        Sample(
            "switch",
            "int n = 0; switch (i % 5) { case 0: n += 10; case 1: n += 20; break; case 2: return vec3(1.0); case 3: n = 5; default: n += 70; } return vec3(n) / 255.0;"
        ) {
            let n = [30, 20, 255, 75, 70][$0.i % 5]
            return codes(n, n, n)
        },
        Sample(
            "a loop with its own length",
            "int n = 0, odd = 0; for (int v = i + 1; v != 1; ++n) { if (v % 2 == 0) { v /= 2; continue; } v = 3 * v + 1; ++odd; } return vec3(n, odd, j) / 255.0;"
        ) {
            let path = sequence(first: $0.i + 1) { $0.isMultiple(of: 2) ? $0 / 2 : 3 * $0 + 1 }
                .prefix { $0 != 1 }
            return codes(Array(path).count, path.count { !$0.isMultiple(of: 2) }, $0.j)
        },
        Sample(
            "loops in loops",
            "int n = 0; for (int p = 0; p < 16; ++p) { for (int q = 0; q < p; ++q) { if (p * q > i) return vec3(p, q, n) / 255.0; if (q > j % 20) break; ++n; } } return vec3(0, 0, n) / 255.0;"
        ) { pixel in
            var n = 0
            for p in 0..<16 {
                for q in 0..<p {
                    if p * q > pixel.i { return codes(p, q, n) }
                    if q > pixel.j % 20 { break }
                    n += 1
                }
            }
            return codes(0, 0, n)
        },
        Sample(
            "a swap in a loop",
            "int p = 1, q = 2, k = 0; do { int t = p; p = q; q = t; } while (++k < i % 6); return vec3(p, q, k + 1) / 8.0;"
        ) {
            let rounds = max($0.i % 6, 1)
            return [Double(1 + rounds % 2) / 8, Double(2 - rounds % 2) / 8, Double(rounds + 1) / 8]
        },
        Sample(
            "a long loop",
            "float s = 0.0; for (int k = 0; k < 1500; ++k) s += a * float(k & 1); return vec3(s / 750.0, b, 0.0);"
        ) { [$0.a, $0.b, 0] },
        Sample(
            "arrays and structs",
            globals:
                "struct Pair { float low; vec2 rest; }; const float table[4] = float[](0.1, 0.4, 0.5, 0.9); void bump(inout Pair p, out float was) { was = p.low; p.rest.y += 0.25; }",
            "Pair all[3] = Pair[](Pair(a, vec2(0)), Pair(b, vec2(0)), Pair(0.5, vec2(0))); float was; bump(all[j % 3], was); return vec3(table[i & 3], was, all[1].rest[x & 1]);"
        ) {
            [
                [0.1, 0.4, 0.5, 0.9][$0.i & 3], [$0.a, $0.b, 0.5][$0.j % 3],
                $0.j % 3 == 1 && $0.x & 1 == 1 ? 0.25 : 0,
            ]
        },
        Sample(
            "globals start afresh", globals: "float total = 0.25;",
            "total += 0.5 * a; return vec3(total);"
        ) { Array(repeating: 0.25 + 0.5 * $0.a, count: 3) },
    ]
}

struct ShaderLanguageTests {
    let workspace: Workspace

    init() throws {
        workspace = try Workspace()
    }

    @Test(
        "GLSL means what its specification says", arguments: TestDevice.all,
        Sample.maths + Sample.control)
    fileprivate func meaning(device: TestDevice, sample: Sample) throws {
        let source = try Frame.noise(Size(1_100, 2))
        let result = try Scene(source, effects: [Effect(glsl: sample.glsl, in: workspace)]).render(
            on: device)
        let error = result.error { x, y in
            let (i, j) = (source[component: 0, x, y], source[component: 1, x, y])
            return RGBA(sample.expected((Double(i) / 255, Double(j) / 255, i, j, x)) + [1])
        }
        #expect(error <= 2)
    }

    @Test(
        "Effects with the same names fuse into one pass, as does one effect used twice",
        arguments: TestDevice.all)
    func namesDoNotClash(device: TestDevice) throws {
        let effects = try ["p * amount", "p + amount * 0.5"].map { formula in
            let glsl =
                "#define CURVE(p) (\(formula))\nuniform float amount = 0.5;\nvec3 helper(vec3 p) { return CURVE(p); }\n"
            return try Effect(
                glsl: glsl + "vec4 color(vec4 p) { return vec4(helper(p.rgb), p.a); }",
                in: workspace)
        }
        let source = try Frame.noise()
        let scene = Scene(source, effects: effects + [Effect(effects[0].name, ["amount": 0.8])])
        #expect(try scene.plan().plan.passes.count == 1)
        #expect(
            try scene.render(on: device).error { RGBA((source[$0, $1].rgb * 0.5 + 0.25) * 0.8, 1) }
                <= 2)
    }

    @Test("A product that is zero keeps its sign", arguments: TestDevice.processors)
    func signOfZero(device: TestDevice) throws {
        // So an edge of no width is the limit of narrower and narrower ones, as on a GPU.
        let glsl = """
            vec4 color(vec4 p) {
                float inked = smoothstep(p.r, 0.8 * p.r, 0.5);
                return vec4(inked, 1.0 / -p.r < 0.0, 0.5 + atan(-2.0 * p.r, -1.0) / 8.0, 1.0);
            }
            """
        let source = try Frame.picture(Size(9, 5)) { _, _ in RGBA(0, 0, 0, 1) }
        let result = try Scene(source, effects: [Effect(glsl: glsl, in: workspace)]).render(
            on: device)
        #expect(result.error { _, _ in RGBA(0, 1, 0.5 - .pi / 8, 1) } <= 1)
    }

    @Test("`source` is bilinear, with its edges extended", arguments: TestDevice.all)
    func sampling(device: TestDevice) throws {
        let source = try Frame.noise()
        let effect = try Effect(
            glsl: "vec4 effect(vec2 uv) { return source(uv + vec2(2.25, -1.5) / resolution); }",
            in: workspace)
        let error = try Scene(source, effects: [effect]).render(on: device).error { x, y in
            func row(_ y: Int) -> RGBA {
                0.75 * source[min(x + 2, 23), max(y, 0)] + 0.25 * source[min(x + 3, 23), max(y, 0)]
            }
            return (row(y - 1) + row(y - 2)) / 2
        }
        #expect(error <= 2)
    }

    @Test(
        "No index or position takes a shader outside its memory", arguments: TestDevice.all)
    func staysInBounds(device: TestDevice) throws {
        let glsl = """
            vec4 effect(vec2 uv) {
                float cells[4] = float[](0.5, 0.5, 0.5, 0.5);
                int far = int((uv.x - 0.5) * 4e9);
                cells[far] = 0.5;
                float zero = uv.x - uv.x * source(uv).a;
                vec4 wild = source(uv * 1e30) + source(-uv * 1e30) + source(vec2(zero / zero, 1.0 / zero));
                return vec4(cells[far / int(zero)], wild.gb / 3.0, 1.0);
            }
            """
        let source = try Frame.picture(Size(9, 5)) { _, _ in RGBA(0, 0.2, 0.6, 1) }
        let result = try Scene(source, effects: [Effect(glsl: glsl, in: workspace)]).render(
            on: device)
        #expect(result.error { _, _ in RGBA(0.5, 0.2, 0.6, 1) } <= 2)
    }

    @Test("A loop that never ends is stopped at the time limit", arguments: ["p.r >= 0.0", "true"])
    func endlessLoop(condition: String) throws {
        let effect = try Effect(
            glsl: "vec4 color(vec4 p) { while (\(condition)) p.g += 1.0; return p; }", in: workspace
        )
        let (plan, sources) = try Scene(Frame.noise(), effects: [effect]).plan()
        let renderer = CPURenderer(
            cache: .init(folder: nil), threads: 2, timeLimit: .milliseconds(50))
        #expect(try failure { try renderer.render(plan, from: sources) }.code == .shaderTimeout)
    }

    @Test(
        "On Vulkan an endless loop is an error, not a torn frame, and the next frame is whole",
        arguments: ["p.r >= 0.0", "true", ""])
    func endlessLoopOnVulkan(condition: String) throws {
        let renderer = try VulkanRenderer(cache: .init(folder: TestDevice.cacheFolder))
        // On hardware only a reset of the whole device would end it, and on SwiftShader nothing.
        guard renderer.device.name.contains("llvmpipe") else {
            try Test.cancel("It needs lavapipe.")
        }
        let source = try Frame.picture(Size(24, 16)) { x, _ in RGBA(Double(x) / 23, 0.125, 0, 1) }
        /// How far from the source a loop leaves it. Each four rounds bring it back.
        func error(while condition: String) throws -> Double {
            let loop = "for (int i = 0; \(condition); ++i) p.g = fract(p.g + 0.25);"
            let effect = try Effect(glsl: "vec4 color(vec4 p) { \(loop) return p; }", in: workspace)
            let (plan, sources) = try Scene(source, effects: [effect]).plan()
            return try renderer.render(plan, from: sources).frame.error { source[$0, $1] }
        }
        // Mesa 22 cuts a loop off after 65,535 rounds. Where none is cut off, nothing would end it.
        if let whole = try? error(while: "i < 100000") {
            try #require(whole <= 1)
            try Test.cancel("This lavapipe has no limit on loops.")
        }
        #expect(try failure { try error(while: condition) }.code == .shaderTimeout)
        #expect(try error(while: "i < 60000") <= 1)
    }

    @Test("Vulkan gives up on a slow frame at the time limit")
    func slowFrameOnVulkan() throws {
        let loop = "for (int i = 0; i < 3000; ++i) p = sin(p);"
        let effect = try Effect(glsl: "vec4 color(vec4 p) { \(loop) return p; }", in: workspace)
        let (plan, sources) = try Scene(Frame.noise(), effects: [effect]).plan()
        weak var working: VulkanRenderer?
        do {
            let renderer = try VulkanRenderer(
                cache: .init(folder: nil), timeLimit: .microseconds(1))
            if renderer.isSoftware { working = renderer }
            #expect(try failure { try renderer.render(plan, from: sources) }.code == .shaderTimeout)
        }
        // The process must not end under the driver's feet.
        while working != nil { usleep(10_000) }
    }
}
