import HalationTestbed

struct IncludeTests {
    private static let plain = "vec4 color(vec4 p) { return p; }"
    private let bench: Bench
    private var workspace: Workspace { bench.workspace }

    init() throws {
        bench = try Bench()
    }

    @Test("Includes nest, count from their own file, and come once", arguments: ["\n", "\r\n"])
    func nesting(lineEnd: String) async throws {
        let files = [
            "lib/gain.glsl": "// Not the summary.\nuniform float gain = 0.5;",
            "lib/dim.glsl": "#include \"gain.glsl\"\nvec3 dim(vec3 c) { return c * gain; }",
            "a.glsl": """
            // Dims.
            #include "lib/dim.glsl" // The helper.
              #  include "lib/../lib/gain.glsl"
            /*
            #include "missing.glsl" */
            vec4 color(vec4 p) { return vec4(dim(p.rgb), 1.0); }
            """,
        ]
        for (name, text) in files {
            try workspace.write(name, text.replacing("\n", with: lineEnd))
        }
        let result = try await bench.render("a:gain=0.8", "a", on: .quickest)
        #expect(result.error { RGBA(bench.clip[$0, $1].rgb * 0.4, 1) } <= 1.5)
        #expect(
            try await Set(bench.build("a").inputs).isSuperset(of: files.keys.map { workspace[$0] }))
        let info = try await TestDevice.quickest.engine().effect(named: "a", in: workspace.folder)
        #expect(info.summary == "Dims.")
    }

    @Test(
        "An error names the file and the line that it is in",
        arguments: [
            ("\n\nfloat f() { return q; }", "", "b.glsl", "3", "undeclared"),
            ("\nuniform mat2x3 m;", "", "b.glsl", "2", "a parameter must be"),
            ("\n\n\n\n", "\nfloat g() { return q; }", "a.glsl", "4", "undeclared"),
            ("\n#include \"c.glsl\"", "", "b.glsl", "2", "c.glsl: cannot open it"),
            ("#include \"a.glsl\"", "", "b.glsl", "1", "the includes form a cycle"),
            ("#include <noize.glsl>", "", "b.glsl", "1", #"Did you mean "noise.glsl"?"#),
            ("#include <../core/lut.glsl>", "", "b.glsl", "1", "the standard library has no"),
            ("#include c.glsl", "", "b.glsl", "1", "write it as"),
        ])
    func errors(
        included: String, rest: String, file: String, line: String, cause: String
    )
        async throws
    {
        try workspace.write("b.glsl", included)
        try workspace.write("a.glsl", "\n#include \"b.glsl\"\n\(rest)\n\(Self.plain)")
        let error = try await failure { try await bench.build("sepia", "a", "invert") }
        #expect((error.file, error.place) == (workspace[file].path, line))
        #expect(error.message.contains(cause))

        // Without the engine's check, it is the fused program that fails.
        let chain = [Effect("sepia"), Effect(workspace["a.glsl"].path), Effect("invert")]
        let scene = Scene(bench.clip, effects: chain)
        let fused = Result { try scene.render(on: .quickest) }
        #expect(throws: error) { try fused.get() }
    }

    @Test("Files that are too large together are refused")
    func tooLarge() async throws {
        for name in ["b.glsl", "c.glsl"] {
            try workspace.write(name, "//" + String(repeating: "x", count: 600_000))
        }
        try workspace.write("a.glsl", "#include \"b.glsl\"\n#include \"c.glsl\"\n\(Self.plain)")
        let error = try await failure { try await bench.build("a") }
        #expect((error.code, error.place) == (.limitExceeded, "2"))
    }

    @Test(
        "The standard library follows its formulas", arguments: Bench.devices,
        [
            ("rgbToHsv(vec3(0.2, 0.8, 0.5))", [5.0 / 12, 0.75, 0.8]),
            ("hsvToRgb(vec3(0.75, 0.5, 0.8))", [0.6, 0.4, 0.8]),
            ("rgbToYCbCr(vec3(1, 0, 0)) + vec3(0, 0.5, 0.5)", [0.2126, 0.3854, 1]),
            ("srgbToLinear(vec3(0.5, 0.04, 1)) * vec3(1, 100, 1)", [0.214, 0.3096, 1]),
            ("linearToOklab(vec3(1, 0, 0))", [0.628, 0.225, 0.126]),
            (
                "0.5 + 9.0 * (hsvToRgb(rgbToHsv(p.rgb)) - yCbCrToRgb(rgbToYCbCr(p.rgb)))",
                [0.5, 0.5, 0.5]
            ),
            (
                "0.5 + linearToSrgb(oklabToLinear(linearToOklab(srgbToLinear(p.rgb)))) - p.rgb",
                [0.5, 0.5, 0.5]
            ),
            (
                "vec3(circleDistance(vec2(3, 4), 4.5), boxDistance(vec2(2.3, 1.4), vec2(4, 2), 0.0), "
                    + "lineDistance(vec2(1, 0.2), vec2(0), vec2(2, 0)))", [0.5, 0.5, 0.2]
            ),
            (
                "vec3(fill(0.25), stroke(-1.0, 2.0), rotated(vec2(1, 0), 0.5).y)",
                [0.25, 0.5, 0.479]
            ),
        ] as [(String, [Double])])
    func standardLibrary(device: TestDevice, sample: (code: String, rgb: [Double])) async throws {
        try workspace.write(
            "a.glsl",
            "#include <color.glsl>\n#include <shapes.glsl>\n"
                + "vec4 color(vec4 p) { return vec4(\(sample.code), 1.0); }")
        #expect(
            try await bench.render("a", on: device).error { _, _ in RGBA(sample.rgb + [1]) } <= 1.5)
    }

    @Test("Noise is even, and the same on every renderer")
    func noise() async throws {
        try workspace.write(
            "a.glsl",
            """
            #include <noise.glsl>
            vec4 color(vec4 p) {
                vec2 at = uv * resolution - 5.0;
                return vec4(random(ivec2(floor(at))), valueNoise(vec3(at / 3.0, 0.4)), fractalNoise(at / 5.0, 3), 1);
            }
            """)
        let result = try await bench.render("a", on: .quickest)
        #expect(try await bench.render("a", on: .vulkan).difference(from: result) <= 1)
        // 128 even numbers have a mean of 1/2 and a mean square of 1/3, give or take 0.026.
        let numbers = Bench.size.places.map { result[$0, $1].x }
        #expect(abs(numbers.reduce(0, +) / 128 - 0.5) < 0.08)
        #expect(abs(numbers.reduce(0) { $0 + $1 * $1 } / 128 - 1 / 3) < 0.08)
    }

    @Test("Names, macros and images of the same name fuse", arguments: Bench.devices)
    func namesDoNotClash(device: TestDevice) async throws {
        for (name, channels) in [("a", "gbr"), ("b", "bgr")] {
            try workspace.write(
                "\(name).glsl",
                """
                #include <color.glsl>
                #define ORDER \(channels)
                uniform sampler2D map;
                struct Pair { vec3 sample; float luma; };
                float total;
                vec4 color(vec4 p) {
                    Pair pair = Pair(p.ORDER, luma(vec3(0.5)));
                    total += pair.luma;
                    return vec4(mix(pair.sample, texture(map, uv).rgb, total), 1.0);
                }
                """)
        }
        let result = try await bench.render(
            "a:map=next.pam", "b:map=clip.pam", "a:map=next.pam", on: device)
        let error = result.error { x, y in
            let (clip, next) = (bench.clip[x, y].rgb, bench.next[x, y].rgb)
            let first = (clip[SIMD3(1, 2, 0)] + next) / 2
            let second = (first[SIMD3(2, 1, 0)] + clip) / 2
            return RGBA((second[SIMD3(1, 2, 0)] + next) / 2, 1)
        }
        #expect(error <= 1.5)
    }
}
