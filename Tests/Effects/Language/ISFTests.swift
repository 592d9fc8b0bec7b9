import HalationTestbed

struct ISFTests {
    private static let clip = #"{"NAME": "inputImage", "TYPE": "image"}"#
    private let bench: Bench

    init() throws {
        bench = try Bench()
    }

    private func write(inputs: String = clip, keys: String = "", _ code: String) throws {
        try bench.workspace.write("a.fs", "/*{ \(keys)\n\"INPUTS\": [\(inputs)] }*/\n\(code)")
    }

    @Test("A filter starts at the bottom left, and keeps its own names", arguments: Bench.devices)
    func filter(device: TestDevice) async throws {
        try write(
            inputs: Self.clip + #", {"NAME": "color", "TYPE": "color", "DEFAULT": [1, 0, 0, 1]}"#,
            """
            float time = TIME + TIMEDELTA + float(FRAMEINDEX) / 100.0;
            float round(float uv) { return floor(uv + 0.5); }
            void main() {
                vec4 source = IMG_PIXEL(inputImage, gl_FragCoord.xy + vec2(0.0, round(1.2)));
                gl_FragColor = isf_FragNormCoord.y < 0.25 ? color * vec4(time, 1, 1, 1) : source;
            }
            """)
        let error = try await bench.render("a", at: 0.5, on: device).error { x, y in
            y >= 6 ? [0.65, 0, 0, 1] : bench.clip[x, max(y - 1, 0)]
        }
        #expect(error <= 1.5)
    }

    @Test("A filter that reads only its own pixel fuses", arguments: Bench.devices)
    func fusing(device: TestDevice) throws {
        try write("void main() { gl_FragColor = IMG_THIS_PIXEL(inputImage).bgra; }")
        let effects = [Effect("invert"), Effect(bench.workspace["a.fs"].path), Effect("invert")]
        let scene = Scene(bench.clip, effects: effects)
        #expect(try scene.plan().plan.passes.count == 1)
        #expect(try scene.render(on: device).error { bench.clip[$0, $1][SIMD4(2, 1, 0, 3)] } <= 1.5)
    }

    @Test("A transition takes its progress, and an imported image", arguments: Bench.devices)
    func transition(device: TestDevice) async throws {
        try write(
            inputs: """
                {"NAME": "startImage", "TYPE": "image"}, {"NAME": "endImage", "TYPE": "image"},
                {"NAME": "progress", "TYPE": "float"}
                """, keys: #""IMPORTED": {"Map": {"PATH": "clip.pam"}},"#,
            """
            void main() {
                vec4 before = IMG_THIS_PIXEL(startImage) * IMG_THIS_PIXEL(Map);
                gl_FragColor = isf_FragNormCoord.y < progress ? IMG_THIS_NORM_PIXEL(endImage) : before;
            }
            """)
        let error = try await bench.render(transition: "a", on: device).error { x, y in
            y >= 6 ? bench.next[x, y] : bench.clip[x, y] * bench.clip[x, y]
        }
        #expect(error <= 1.5)
    }

    @Test("Passes have their own sizes, and keep four plain numbers", arguments: Bench.devices)
    func passes(device: TestDevice) async throws {
        try write(
            inputs: #"{"NAME": "rows", "TYPE": "float", "DEFAULT": 3}"#,
            keys: """
                "PASSES": [
                    {"TARGET": "wide", "FLOAT": true, "WIDTH": "floor($WIDTH / (1 + 2))", "HEIGHT": "$rows"},
                    {"TARGET": "narrow", "HEIGHT": 1}, {}],
                """,
            """
            void main() {
                if (PASSINDEX < 2) {
                    gl_FragColor = vec4(RENDERSIZE, -4.0, 0.0);
                } else {
                    vec3 sum = IMG_THIS_PIXEL(wide).rgb + IMG_THIS_PIXEL(narrow).rgb;
                    gl_FragColor = vec4(sum.xy / 10.0, sum.z / -IMG_SIZE(narrow).x, 1.0);
                }
            }
            """)
        let result = try await bench.render("a:rows=2", on: device)
        #expect(result.error { _, _ in [0.6, 0.3, 0.25, 1] } <= 1.5)
    }

    @Test("A vertex shader sets its varyings for each pixel", arguments: Bench.devices)
    func vertex(device: TestDevice) async throws {
        func shared(_ way: String, step: Int) -> String {
            "#if __VERSION__ <= 120\nvarying vec2 beside;\n#else\n\(way) vec2 beside;\n#endif\n"
                + "const float reach = \(step).0;\n"
        }
        try write(
            shared("in", step: 1)
                + "void main() { gl_FragColor = reach * IMG_NORM_PIXEL(inputImage, beside); }")
        #expect(try await failure { try await bench.build("a") }.message.contains(".vs"))
        try bench.workspace.write(
            "a.vs",
            shared("out", step: 2)
                + "void main() { isf_vertShaderInit(); beside = isf_FragNormCoord + reach / RENDERSIZE; }"
        )
        let result = try await bench.render("a", on: device)
        #expect(result.error { bench.clip[min($0 + 2, 15), max($1 - 2, 0)] } <= 1.5)
        #expect(try await bench.build("a").inputs.contains(bench.workspace["a.vs"]))
    }

    @Test("Inputs become parameters, and a menu gives its own values")
    func inputs() async throws {
        try write(
            inputs: """
                {"NAME": "mode", "TYPE": "long", "VALUES": [10, 40], "LABELS": ["Low", "High"], "DEFAULT": 40},
                {"NAME": "on", "TYPE": "bool", "DEFAULT": 1.0}, {"NAME": "tap", "TYPE": "event"},
                {"NAME": "gain", "TYPE": "float", "MIN": 0, "MAX": 1, "DEFAULT": 2},
                {"NAME": "spot", "TYPE": "point2D", "MIN": [0, 0], "MAX": [1, 1], "DEFAULT": [0.5, 1]},
                """, keys: #""DESCRIPTION": "Flat.","#,
            "void main() { gl_FragColor = vec4(float(mode) / 50.0, on, tap, 1.0); }")
        let info = try await TestDevice.quickest.engine().effect(
            named: "a", in: bench.workspace.folder)
        #expect(info.summary == "Flat.")
        #expect(
            info.parameters.map { "\($0.defaultValue)" } == ["High", "true", "false", "2", "0.5/1"])
        for (use, red) in [("a", 0.8), ("a:mode=low", 0.2), ("a:mode=10", 0.2)] {
            #expect(
                try await bench.render(use, on: .quickest).error { _, _ in [red, 1, 0, 1] } <= 1)
        }
    }

    @Test(
        "What cannot run is refused by name",
        arguments: [
            ("", #""PASSES": [{"TARGET": "t", "WIDTH": "$WIDTH +"}, {}],"#, "size cannot be"),
            (#"{"NAME": "a; float b", "TYPE": "float"}"#, "", "cannot be a name"),
            (#"{"NAME": "a"}"#, "", "lacks INPUTS[0].TYPE"), ("{", "", "not valid JSON"),
        ])
    func refusals(inputs: String, keys: String, cause: String) async throws {
        try write(inputs: inputs, keys: keys, "void main() {}")
        let error = try await failure { try await bench.build("a") }
        #expect((error.code, error.file) == (.invalidShader, bench.workspace["a.fs"].path))
        #expect(error.message.contains(cause))
    }

    @Test("An error is at the file's own line")
    func errorLine() async throws {
        try write("void main() {\n  gl_FragColor = nothing;\n}")
        #expect(try await failure { try await bench.build("a") }.place == "4")
    }
}
