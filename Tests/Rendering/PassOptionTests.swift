import HalationTestbed

/// Sizes, precision, repeats and reductions of passes, and parameters of several slots.
struct PassOptionTests {
    let workspace: Workspace
    /// Its sides are no multiples of a reduction's span or of a vector's lanes.
    let picture: Frame

    init() throws {
        workspace = try Workspace()
        picture = try .noise(Size(37, 21))
    }

    private func render(
        _ glsl: String, _ params: [String: Animated<ParameterValue>] = [:], on device: TestDevice
    ) throws -> Frame {
        var effect = try Effect(glsl: glsl, in: workspace)
        effect.params = params
        return try Scene(picture, effects: [effect]).render(on: device)
    }

    private var pixels: [RGBA] { picture.format.size.places.map { picture[$0.x, $0.y] } }

    @Test("Reductions give the mean, the least and the most", arguments: TestDevice.all)
    func reductions(device: TestDevice) throws {
        let result = try render(
            """
            #pragma pass narrow = squeeze data
            #pragma pass average = mean(source)
            #pragma pass least = min(narrow)
            #pragma pass most = max(narrow)
            vec4 squeeze(vec2 uv) { return 0.25 + 0.5 * source(uv); }
            vec4 effect(vec2 uv) { return vec4(average(uv).r, least(uv).g, most(uv).b, 1); }
            """, on: device)
        let expected = RGBA(
            pixels.reduce(0) { $0 + $1.x } / 777, 0.25 + 0.5 * (pixels.map(\.y).min() ?? 0),
            0.25 + 0.5 * (pixels.map(\.z).max() ?? 0), 1)
        #expect(result.error { _, _ in expected } < 1)
    }

    @Test("A histogram counts every pixel once", arguments: TestDevice.all)
    func histogram(device: TestDevice) throws {
        let result = try render(
            """
            #pragma pass counts = histogram(source, 4)
            vec4 effect(vec2 uv) {
                ivec2 bin = ivec2(int(gl_FragCoord.x) % 4, 0);
                return vec4(texelFetch(counts, bin, 0).rgb * 777.0 / 255.0, 1);
            }
            """, on: device)
        let error = result.error { x, _ in
            let counts = (0..<3).map { part in pixels.count { min(Int($0[part] * 4), 3) == x % 4 } }
            return RGBA(SIMD3(counts.map(Double.init)) / 255, 1)
        }
        #expect(error < 0.01)
    }

    @Test("A float pass keeps 24 bits, and data keeps its fourth number", arguments: TestDevice.all)
    func precision(device: TestDevice) throws {
        let result = try render(
            """
            #pragma pass big = make size 37x21 data float
            vec4 make(vec2 uv) { return vec4(16000000.0 + floor(gl_FragCoord.xy), 1e-20, -3); }
            vec4 effect(vec2 uv) {
                vec4 there = big(uv.x < 0.5 ? 1.0 - uv : uv);
                return vec4((there.xy - 16000000.0) / 255.0, there.z * -there.w * 1e19, 1);
            }
            """, on: device)
        let error = result.error { x, y in
            let place = x < 18 ? SIMD2(36 - x, 20 - y) : SIMD2(x, y)
            return x == 18
                ? result[x, y] : RGBA(Double(place.x) / 255, Double(place.y) / 255, 0.3, 1)
        }
        #expect(error < 1)
    }

    @Test("Each iteration reads the last, on a larger picture too", arguments: TestDevice.all)
    func repeats(device: TestDevice) throws {
        let result = try render(
            """
            #pragma pass moved = walk scale 2 repeat 6
            vec4 walk(vec2 uv) {
                return iteration == 0
                    ? texelFetch(source, ivec2(gl_FragCoord.xy) / 2, 0)
                    : moved(uv + vec2(iteration == 1 ? 2 : 1, 0) / resolution);
            }
            vec4 effect(vec2 uv) { return moved(uv); }
            """, on: device)
        #expect(result.error { x, y in picture[min(x + 3, 36), y] } < 1.5)
    }

    @Test("Arrays, matrices, curves and the duration reach the code", arguments: TestDevice.all)
    func parameters(device: TestDevice) throws {
        let result = try render(
            """
            uniform float weights[3] = float[](0.1, 0.2, 0.3);
            uniform vec2[2] points = vec2[2](vec2(0.5), vec2(0.25, 0.125));
            uniform mat3 turn = mat3(1.0);
            uniform sampler2D tone; // [curve]
            vec4 color(vec4 pixel) {
                vec3 turned = turn * pixel.rgb;
                return vec4(turned.r * weights[2] + points[1].y, texture(tone, vec2(turned.g)).r,
                            points[0].y * duration / 10.0, 1);
            }
            """,
            [
                "weights": "0/0/0.5",
                "turn": Animated(ParameterValue(rows: [[0, 1, 0], [0, 0, 1], [1, 0, 0]])),
                "tone": Animated(ParameterValue(rows: [[0.25, 1], [0.75, 0]])),
            ], on: device)
        let error = result.error { x, y in
            RGBA(picture[x, y].z * 0.5 + 0.125, 1.5 - 2 * picture[x, y].x, 0.5, 1)
        }
        #expect(error < 1.5)
    }

    @Test("A curve passes through its points, and never overshoots them", arguments: 0..<8)
    func curves(seed: Int) throws {
        var random = SeededGenerator(seed: seed)
        let points = [0, 51, 68, 153, 204, 255].map { (x: $0, y: random.int(0...255)) }
        let ramp = try Frame.picture(Size(256, 1)) { x, _ in RGBA(repeating: Double(x) / 255) }
        let rows = points.map { [Double($0.x) / 255, Double($0.y) / 255] }
        let effect = Effect("curves", ["master": Animated(ParameterValue(rows: rows))])
        let result = try Scene(ramp, effects: [effect]).render(on: .quickest)
        for (from, to) in zip(points, points.dropFirst()) {
            let tones = (from.x...to.x).map { result[component: 0, $0, 0] }
            #expect(abs(tones[0] - from.y) <= 1)
            #expect(tones.allSatisfy((min(from.y, to.y) - 1...max(from.y, to.y) + 1).contains))
        }
    }

    @Test("A file's own names hide the built-in `duration`, `iteration` and `previous`")
    func ownNames() throws {
        let result = try render(
            """
            uniform float duration;
            uniform int iteration;
            vec4 previous(float a, vec2 b) { return vec4(a + duration, iteration, 0, 1); }
            vec4 effect(vec2 uv) { float a = 0.2; return previous(a, uv); }
            """, on: .quickest)
        #expect(result.error { _, _ in RGBA(0.2, 0, 0, 1) } < 1)
    }

    @Test(
        "A mistake is named on its line",
        arguments: [
            ("#pragma pass a = f feedback", "must be a whole number"),
            ("#pragma pass a = f mipmap", "Did you mean \"mipmaps\""),
            ("#pragma pass a = f scale 2 size 4x4", "either a scale or a size"),
            ("#pragma pass a = histogram(source, 5000)", "from 1 to 1024"),
            ("#pragma frames -17 0", "from -16 to 16"),
            ("vec4 g(vec2 uv) { return source(uv, -1); }", "#pragma frames"),
            (
                "vec4 g(vec2 uv) { return source(uv, 1 + 1); }\n#pragma frames -1 1",
                "offset 2 is outside"
            ),
            ("vec4 g(vec2 uv) { return previous(a, uv); }\n#pragma pass a = f", "with `feedback`"),
            ("uniform float bass; // [audio 120-40]", "in hertz"),
            ("uniform float w[2] = float[](1, 2, 3);", "2 numbers"),
        ])
    func mistakes(line: String, message: String) throws {
        let error = try failure {
            try EffectFile(
                text: "vec4 f(vec2 uv) { return source(uv); }\n\(line)\n"
                    + "vec4 effect(vec2 uv) { return f(uv); }", name: "a.glsl")
        }
        #expect(error.place == "2" && error.message.contains(message), "\(error)")
    }
}
