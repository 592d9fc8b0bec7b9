import HalationCache
import HalationTestbed

struct EffectFileTests {
    static let annotated = """
        // Fades the picture
        // toward one ink colour.
        uniform float amount = 0.5;         // [0, 1] How far to fade.
        uniform vec3 ink = vec3(1, .4, .2); // [color] The ink.
        uniform float reach = 3.0;          // [0, 20] px How far it runs.
        uniform int side = 1;               // [left | right] Where it starts.

        vec4 color(vec4 pixel) { return vec4(mix(pixel.rgb, ink, amount), pixel.a); }
        """

    static let plain = "vec4 color(vec4 p) { return p; }"

    @Test("A length needs no range, a default frees a built-in name, and GLSL's own lines may stay")
    func allowances() throws {
        let glsl = """
            #version 450
            // Does nothing.
            #pragma optimize(off)
            uniform float reach = 3.0; // px How far.
            uniform float time = 2.0;
            \(Self.plain)
            """
        let file = try EffectFile(text: glsl, name: "mine.glsl")
        #expect(file.summary == "Does nothing.")
        #expect(file.parameters.map(\.isInPixels) == [true, false])
        #expect(file.parameters.map(\.summary) == ["How far.", ""])
        #expect(!file.readsTime)
    }

    @Test("A parameter may be named hdrInput with no default, as the format's first version allows")
    func unreservedName() throws {
        let file = try EffectFile(text: "uniform float hdrInput;\n\(Self.plain)", name: "mine.glsl")
        #expect(file.parameters.map(\.name) == ["hdrInput"])
    }

    @Test("A file's comments give its summary and its controls", arguments: ["\n", "\r\n"])
    func annotations(lineEnd: String) throws {
        let file = try EffectFile(
            text: Self.annotated.replacing("\n", with: lineEnd), name: "ink.glsl")
        #expect(file.summary == "Fades the picture toward one ink colour.")
        #expect(
            file.parameters.map(\.defaultValue.description) == ["0.5", "#ff6633", "3", "right"])
        #expect(file.parameters.map(\.range) == [0...1, nil, 0...20, nil])
        #expect(file.parameters.map(\.isInPixels) == [false, false, true, false])
        #expect(file.parameters[2].summary == "How far it runs.")
    }

    @Test(
        "A default is the number that GLSL 4.50 reads (sections 4.1.3 and 4.1.4)",
        arguments: [
            ("0xff", 255.0), ("-0X1F", -31), ("010", 8), ("4u", 4), ("010.5", 10.5),
            ("-1.5f", -1.5), ("2e1F", 20),
        ])
    func literals(literal: String, value: Double) throws {
        let file = try EffectFile(text: "uniform float a = \(literal);\n\(Self.plain)", name: "a")
        #expect(file.parameters.map(\.defaultValue.numbers) == [[value]])
    }

    @Test("A default in a comment is refused if its brackets nest past the limit")
    func nestedDefault() throws {
        let count = Limits.shaderNesting + 1
        let value =
            String(repeating: "(", count: count) + "1" + String(repeating: ")", count: count)
        let error = try failure {
            try EffectFile(text: "uniform float a; // = \(value)\n\(Self.plain)", name: "a")
        }
        #expect(error.place == "1" && error.message.contains("must be a number"))
    }

    @Test(
        "An error names the user's own line",
        arguments: [
            ("vec4 color(vec4 p) {\n\n  return q;\n}", "3", "'q': undeclared identifier"),
            (
                "/* a\n b */\nuniform float a = 1.0; // [0, 2]\nvec4 color(vec4 p) {\n  return p * a\n}",
                "6", "syntax error"
            ),
            (
                "uniform float a = 3.0; // [0, 2]\nvec4 color(vec4 p) { return p; }", "1",
                "from 0 to 2"
            ),
            (
                "\nuniform mat3x2 turn;\nvec4 color(vec4 p) { return p; }", "2",
                "a parameter must be"
            ),
            (
                "#pragma pass soft = blur(sorce, 2.0)\nvec4 effect(vec2 uv) { return soft(uv); }",
                "1", #"Did you mean "source"?"#
            ),
            (
                "float color(float p) { return p; }", nil,
                "must be declared as `vec4 color(vec4 pixel)`"
            ),
            ("vec4 color(vec4 p) { return p;", nil, "a brace or a semicolon is missing"),
            ("vec4 colour(vec4 p) { return p; }", nil, "no entry point"),
            ("\nuniform float time;\n\(plain)", "2", "time is built in"),
            ("uniform sampler2D source;\n\(plain)", "1", "source is built in"),
            ("#pragma history 2\n\(plain)", "1", #"no pragma is named "history""#),
            ("#pragma linear off\n\(plain)", "1", "takes no value"),
            ("vec4 color(vec4 p) { return p * luma(p.rgb); }", "1", "Add #include <color.glsl>."),
            ("vec4 effect(vec2 uv) { return source(uv, 1.0); }", "1", "#pragma frames -1 1"),
            (
                "uniform float amount;\nvec4 color(vec4 p) { return p * amuont; }", "2",
                #"mean "amount"?"#
            ),
            ("vec4 color(vec4 p) { return lerp(p, p, 0.5); }", "1", #"Did you mean "mix"?"#),
            ("vec4 color(vec4 p) { vec2 a = p.rgb; return p; }", "1", "from 'vec3' to 'vec2'"),
        ])
    func errors(glsl: String, line: String?, cause: String) throws {
        let error = try failure {
            try ShaderCompiler(cache: DiskCache(folder: nil)).check(
                EffectFile(text: glsl, name: "mine.glsl"))
        }
        #expect((error.code, error.file, error.place) == (.invalidShader, "mine.glsl", line))
        #expect(error.message.contains(cause))
    }

    @Test("An effect beside the timeline hides a built-in one of its name")
    func lookUpOrder() throws {
        let workspace = try Workspace()
        try workspace.write("sepia.glsl", Self.annotated)
        #expect(
            try EffectLibrary(folders: [workspace.folder]).definition(named: "sepia").file
                .parameters.count == 4)
    }
}
