import HalationTestbed

/// What must hold for every pixel, whatever the renderer. The body gets the pixel's column as `x`,
/// its row as `y`, and as `one` a 1 that no compiler can foresee.
private struct Claim: Sendable, CustomTestStringConvertible {
    let testDescription: String
    let glsl: String

    init(_ name: String, globals: String = "", _ body: String) {
        testDescription = name
        glsl = """
            \(globals)
            bool holds(float x, float y, float one) { \(body) }
            vec4 effect(vec2 uv) {
                vec2 place = floor(uv * resolution);
                return vec4(vec3(holds(place.x, place.y, step(0.0, place.x))), 1.0);
            }
            """
    }

    private static let hash =
        "float hash(vec2 c) { return fract(sin(dot(c, vec2(93.7, 271.3))) * 51234.567); }"

    static let rounding = [
        Claim(
            "a hash has one value for each cell", globals: hash,
            """
            vec2 c = floor(mat2(0.6, 0.8, -0.8, 0.6) * vec2(x, y) / 3.0);
            return abs(hash(c + vec2(1, 2)) - hash(floor(c + vec2(1.5, 2.5)))) < 0.01;
            """),
        Claim(
            "whole numbers in floats stay whole",
            """
            const float ninth = 0.11111112;
            float rest = x - 81.0 * floor(x * ninth * ninth);
            return floor(rest * ninth) == float(int(x) % 81 / 9);
            """),
        Claim(
            "precise keeps what rounding loses",
            """
            precise float big = x / 16.0 + 8388608.0, whole = big - 8388608.0;
            return whole == roundEven(x / 16.0);
            """
        ),
        Claim(
            "a mix has its ends exactly",
            "return mix(1e20, x, one) == x && mix(x, 1e20, 1.0 - one) == x;"),
        Claim(
            "min and max pass over what is no number",
            """
            float bad = sqrt(-1.0 - x);
            return vec4(max(bad, y), max(y, bad), min(bad, y), min(y, bad)) == vec4(y)
                && vec3(max(0.5, bad), min(2.0, bad), clamp(-bad, 0.0, 1.0)) == vec3(0.5, 2.0, 0.0);
            """),
        Claim(
            "a sine stays in range",
            """
            float a = exp2(12.0 + x / 4.0 + y); return abs(sin(a)) <= 1.0 && abs(cos(-a)) <= 1.0;
            """),
        Claim(
            "tanh does not overflow",
            "return tanh(20.0 + 9.0 * x) > 0.9999 && tanh(-20.0 - 9.0 * x) < -0.9999;"),
    ]

    /// The values are worked out from the formulas of GLSL ES 3.1, chapter 8.
    static let functions = [
        Claim(
            "modf, frexp and ldexp",
            """
            float whole; int power;
            return modf(-x - 0.25, whole) == -0.25 && whole == -x
                && frexp(-24.0 * one, power) == -0.75
                && power == 5 && frexp(0.0 * one, power) == 0.0 && power == 0
                && ldexp(x, int(y) - 2) == x * exp2(y) / 4.0;
            """),
        Claim(
            "packing",
            """
            return packUnorm4x8(vec4(0.2, 2.0, -1.0, 0.6) * one) == 0x9900FF33u
                && packSnorm4x8(vec4(-1.0, 0.25, -0.25, 3.0) * one) == 0x7FE02081u
                && packUnorm2x16(vec2(0.2, 1.0) * one) == 0xFFFF3333u
                && packSnorm2x16(vec2(-2.0, 0.25) * one) == 0x20008001u
                && packHalf2x16(vec2(-1.5, 65504.0) * one) == 0x7BFFBE00u
                && packHalf2x16(vec2(0.0, 0.0625) * one) == 0x2C000000u;
            """),
        Claim(
            "unpacking",
            """
            uint u = uint(one);
            return distance(unpackUnorm4x8(0x9900FF33u * u), vec4(0.2, 1.0, 0.0, 0.6)) < 1e-6
                && distance(unpackSnorm4x8(0x7FE00080u * u), vec4(-1.0, 0.0, -32.0 / 127.0,
                    1.0)) < 1e-6
                && distance(unpackUnorm2x16(0xFFFF3333u * u), vec2(0.2, 1.0)) < 1e-6
                && distance(unpackSnorm2x16(0x7FFF8000u * u), vec2(-1.0, 1.0)) < 1e-6
                && unpackHalf2x16(0x7BFFBE00u * u) == vec2(-1.5, 65504.0)
                && unpackHalf2x16(packHalf2x16(vec2(x, -y))) == vec2(x, -y);
            """),
        Claim(
            "fields of bits",
            """
            uint u = uint(one); int i = int(one);
            return bitfieldExtract(0xABCD1234u * u, 20, 8) == 0xBCu
                && bitfieldExtract(0x0F80 * i, 4, 8) == -8
                && bitfieldExtract(77u * u, 0, 31 + i) == 77u && bitfieldExtract(-1, 3, i - 1) == 0
                && bitfieldInsert(0xFFFFu * u, 0x15u, 4, 4) == 0xFF5Fu
                && bitfieldReverse(0x80000013u * u) == 0xC8000001u;
            """),
        Claim(
            "counting bits",
            """
            int i = int(one), n = int(x) % 28;
            return bitCount(11 << n) == 3 && findLSB(11 << n) == n && findMSB(11u << n) == n + 3
                && ivec4(findMSB(-i), findMSB(-8 * i), findLSB(i - 1), bitCount(-i)) == ivec4(-1,
                    2, -1, 32);
            """),
        Claim(
            "carries and long products",
            """
            uint u = uint(one), carry, borrow, high, low; int top, bottom;
            umulExtended(0xFFFFFFFFu * u, 0xFFFFFFFEu, high, low);
            imulExtended(-65536 * int(one), 196609, top, bottom);
            return uaddCarry(0xFFFFFFFFu, 2u * u, carry) == 1u
                && usubBorrow(u, 2u, borrow) == 0xFFFFFFFFu
                && uvec4(carry, borrow, high, low) == uvec4(1u, 1u, 0xFFFFFFFDu, 2u)
                && ivec2(top, bottom) == ivec2(-4, -65536);
            """),
        Claim(
            "constants of any function",
            globals:
                """
                const mat2 m = inverse(transpose(mat2(2, 0, 4, 1)));
                const vec2 v = m[0] * sinh(0.0) + m[1];
                """,
            "return m == mat2(0.5, -2, 0, 1) && v == vec2(0, 1);"),
    ]

    static let variables = [
        Claim(
            "an index past either end is that end",
            globals: "const float table[5] = float[](3., 1., 4., 6., 5.);",
            """
            int i = int(x) - 30;
            float cells[3] = float[](0., 0., 0.);
            cells[i] = 2.0;
            return (i > 0 ? i < 4 || table[i] == 5.0 : table[i] == 3.0)
                && cells[clamp(i, 0, 2)] == 2.0
                && vec3(0, 1, 2)[i] == float(clamp(i, 0, 2));
            """),
        Claim(
            "a variable is zero each time that it is declared",
            globals: "struct Pair { int a; vec2 b; };",
            """
            float total = 0.0;
            for (int round = 0; round < 2 + int(x) % 3; ++round) {
                Pair pair; float cells[2], plain;
                for (float i; i < 2.0; i++) total += float(pair.a++) + cells[1]++ + plain++;
            }
            return total == 3.0 * float(2 + int(x) % 3);
            """),
        Claim(
            "every global starts afresh for each pixel",
            globals: "struct Pair { int a; } pair; float cells[2], listed[2] = {1.0, 2.0};",
            "return ++pair.a == 1 && ++cells[1] == 1.0 && ++listed[1] == 3.0;"),
    ]

    static let derivatives = [
        Claim(
            "a branch before a derivative", globals: "float edge(float v) { return fwidth(v); }",
            """
            float extra = 0.0;
            if (int(x) % 4 == 0) extra = edge(1.0);
            return edge(3.0 * x) + extra == 3.0;
            """
        ),
        Claim(
            "derivatives in a loop",
            """
            float sum = 0.0;
            for (int i = 1; i < 3 + int(one); ++i) sum += dFdy(y * float(i)) + dFdx(x * x);
            return sum == 9.0 + 6.0 * x;
            """
        ),
        Claim(
            "a derivative in a long loop",
            """
            float sum = 0.0;
            for (int i = 0; i < 99 + int(one); ++i) sum += dFdx(2.0 * x + float(i));
            return sum == 200.0;
            """
        ),
        Claim(
            "gl_FragCoord follows uv",
            """
            return gl_FragCoord == vec4(x + 0.5, y + 0.5, 0.5, 1.0) && dFdy(gl_FragCoord.y) == 1.0;
            """
        ),
        Claim(
            "many derivatives",
            "return \((1...40).map { "dFdx(x * \($0).0)" }.joined(separator: " + ")) == 820.0;"),
    ]
}

struct ExactnessTests {
    private let workspace: Workspace

    init() throws {
        workspace = try Workspace()
    }

    private func render(
        _ glsl: String, size: Size = Size(200, 3), on device: TestDevice
    ) throws -> Frame {
        var scene = Scene(try .noise(size), effects: [try Effect(glsl: glsl, in: workspace)])
        scene.timeline.output.background = .transparent
        return try scene.render(on: device)
    }

    @Test(
        "A shader means the same on every renderer", arguments: TestDevice.all,
        Claim.rounding + Claim.functions + Claim.variables + Claim.derivatives)
    fileprivate func claims(device: TestDevice, claim: Claim) throws {
        #expect(try render(claim.glsl, on: device).error { _, _ in .one } == 0)
    }

    @Test(
        "A precise result is not folded, though only a colour comes of it",
        arguments: TestDevice.all)
    func precise(device: TestDevice) throws {
        let glsl = """
            vec4 effect(vec2 uv) {
                precise float big = uv.x * 4.0 + 8388608.0, whole = big - 8388608.0;
                return vec4(vec3(whole / 4.0), 1.0);
            }
            """
        let error = try render(glsl, on: device).error { x, _ in
            RGBA(SIMD3(repeating: ((Double(x) + 0.5) / 50).rounded() / 4), 1)
        }
        #expect(error <= 1)
    }

    @Test(
        "A sine of thousands of turns is exact enough for a hash", arguments: TestDevice.processors)
    func sine(device: TestDevice) throws {
        let glsl =
            """
            vec4 effect(vec2 uv) {
                return vec4(vec3(fract(sin(floor(uv.x * 200.0) * 251.0) * 10000.0)), 1.0);
            }
            """
        let result = try render(glsl, on: device)
        for x in 0..<200 {
            let gap = result[x, 0].x - sin(Double(x) * 251) * 10_000
            #expect(abs(gap - gap.rounded()) < 2.0 / 255)
        }
    }

    @Test(
        "A discarded pixel is clear, also from inside a loop of another function",
        arguments: TestDevice.all)
    func discarding(device: TestDevice) throws {
        let glsl = """
            vec3 shade(float x) { while (true) { if (x < 0.25) discard; else return vec3(1.0); } }
            vec4 effect(vec2 uv) { if (uv.x > 0.75) discard; return vec4(shade(uv.x), 1.0); }
            """
        #expect(
            try render(glsl, on: device).error { x, _ in (50..<150).contains(x) ? .one : .zero }
                == 0)
    }

    @Test(
        "A pass holds the same four numbers whether or not it is fused", arguments: TestDevice.all,
        ["uv", "uv + 0.0", "vec2(1.0 - uv.x, uv.y)"])
    func passValues(device: TestDevice, position: String) throws {
        let glsl = """
            #pragma pass kept = write
            vec4 write(vec2 uv) {
                return vec4(uv.x, -uv.y, 3.0, floor(uv.y * 5.0) - 1.5 + 0.5 * sign(uv.x - 0.5));
            }
            vec4 effect(vec2 uv) {
                vec4 gap = abs(kept(\(position)) - write(\(position)));
                return vec4(gap.rg, gap.b + gap.a, 1.0);
            }
            """
        #expect(
            try render(glsl, size: Size(20, 10), on: device).error { _, _ in [0, 0, 0, 1] } <= 1)
    }

    @Test("Between its pixels, a pass weighs colours by their alpha", arguments: TestDevice.all)
    func passFiltering(device: TestDevice) throws {
        let glsl = """
            #pragma pass cut = write
            vec4 write(vec2 uv) { return uv.x < 0.5 ? vec4(1, 0, 0, 0.25) : vec4(0, 1, 0, 0.75); }
            vec4 effect(vec2 uv) { return vec4(cut(vec2(0.5)).rga, 1.0); }
            """
        #expect(
            try render(glsl, size: Size(8, 4), on: device).error { _, _ in [0.25, 0.75, 0.5, 1] }
                <= 1)
    }

    @Test(
        "Time and keyframes are inputs, and so the same in any order of frames",
        arguments: TestDevice.all)
    func inputs(device: TestDevice) throws {
        let glsl = """
            uniform float gain = 0.0;
            vec4 color(vec4 p) {
                float sum = 0.0;
                for (int i = 0; i < frame; ++i) sum += 0.02;
                return vec4(p.r * time, gain, frame > 9 ? sum : p.b, 1.0);
            }
            """
        var effect = try Effect(glsl: glsl, in: workspace)
        effect.params["gain"] = Animated(keyframes: [
            Keyframe(at: 0, value: 0), Keyframe(at: 2, value: 1),
        ])
        let source = try Frame.noise()
        for frame in [30, 6, 15] {
            let time = Double(frame) / 30
            let error = try Scene(source, effects: [effect]).render(on: device, frame: frame).error
            {
                [
                    source[$0, $1].x * time, time / 2,
                    frame > 9 ? 0.02 * Double(frame) : source[$0, $1].z, 1,
                ]
            }
            #expect(error <= 1.5)
        }
    }
}
