import HalationCache
import HalationTestbed

struct PreprocessorTests {
    private static let plain = "vec4 color(vec4 p) { return p; }"

    private func file(_ glsl: String) throws -> EffectFile {
        let file = try EffectFile(text: glsl, name: "mine.glsl")
        try ShaderCompiler(cache: DiskCache(folder: nil)).check(file)
        return file
    }

    /// Macros that call each other, and conditions on them, around a function.
    private static func randomCode(_ random: inout SeededGenerator) -> String {
        func words(_ count: Int, from names: [String], depth: Int = 0) -> String {
            (0..<count).map { _ in
                guard depth < 2, random.int(0...3) == 0 else {
                    return random.pick(names + ["A", "B", "C", "7", "1.5e-3", "+", "-"])
                }
                let (name, arity) = random.pick([("F", 1), ("G", 2)])
                let arguments = (0..<arity).map { _ in
                    words(random.int(1...2), from: names, depth: depth + 1)
                }
                return "\(name)(\(arguments.joined(separator: ", ")))"
            }.joined(separator: " ")
        }
        func condition() -> String {
            let terms = (0..<3).map { _ in
                random.pick([
                    "N", "3", "0x10", "(N - 2)", "defined(A)", "!defined Z", "-1", "__VERSION__",
                ])
            }
            let signs = (0..<2).map { _ in
                random.pick(["+", "*", "<", ">=", "==", "&&", "||", "&", "^", "-"])
            }
            return "\(terms[0]) \(signs[0]) \(terms[1]) \(signs[1]) \(terms[2])"
        }
        return """
            #define N \(random.int(0...4))
            #define JOIN(a, b) a ## b
            #define C x \(random.pick(["N", "y"]))
            #define B C /* */ \\
               \(random.pick(["C", "2", ""]))
            #define F(a) (a \(random.pick(["a", "B", "N"])))
            #if \(condition())
            #define A \(random.pick(["F(B)", "B B"]))
            #elif \(condition())
            #define A JOIN(u, v)
            #else
            #undef B
            #endif
            #define G(a, b) b F(a) \(random.pick(["a", "A", "JOIN(w, 2)"]))
            vec4 color(vec4 p) { return \(words(6, from: ["p", "q"]))
            #ifdef A
            \(words(3, from: ["p"]))
            #endif
            }
            """
    }

    @Test("It leaves the same tokens as glslang's own preprocessor")
    func likeGlslang() throws {
        var random = SeededGenerator(seed: 20)
        for _ in 0..<200 {
            let code = Self.randomCode(&random)
            let expected = try #require(
                ShaderCompiler.preprocessed("#version 450\n\(code)\n"), "\(code)")
            let own = try EffectFile(text: code, name: "mine.glsl").code.text(prefix: "")
            #expect(
                "#version450" + own.filter { !$0.isWhitespace }
                    == expected.filter { !$0.isWhitespace }, "\(code)")
        }
    }

    @Test("A macro's name in its own expansion stays a name, as in C")
    func selfReference() throws {
        let code =
            "#define p (2.0 * p)\n#define SAME(a) a\nvec4 color(vec4 q) { return SAME(SAME(p)); }"
        let text = try EffectFile(text: code, name: "mine.glsl").code.text(prefix: "")
        #expect(text.filter { !$0.isWhitespace }.contains("return(2.0*p);"))
    }

    @Test(
        "Only the live branch counts",
        arguments: [
            """
            vec4 color(vec4 p) {
            #ifdef FAST
            if (p.r > 0.0) {
            #else
            if (p.g > 0.0) {
            #endif
            p.b = 0.0; } return p; }
            """,
            "#define ENTRY(name) vec4 name(vec4 p)\nENTRY(color) { return p; }",
            """
            #if 0
            vec4 effect(vec2 uv) { return source(uv); }
            #pragma later
            #include "none.glsl"
            #endif
            \(plain)
            """,
            "#ifdef MAP\nuniform MAP_TYPE MAP;\nuniform sampler2D unused;\n#endif\n\(plain)",
            """
            #if 0
            #include <color.glsl>
            #endif
            #include <color.glsl>
            vec4 color(vec4 p) { return p * luma(p.rgb); }
            """,
            "float edge(float x) { return fwidth(x); }\n\(plain)",
        ])
    func liveBranch(glsl: String) throws {
        let file = try file(glsl)
        #expect(file.kind == .color && file.parameters.isEmpty && file.isPointwise)
    }

    @Test("A uniform in a branch that is off can still be set, and serves live code that needs it")
    func idleUniforms() async throws {
        let bench = try Bench()
        try bench.workspace.write(
            "a.glsl",
            """
            #define HALF 0.5
            uniform float green = HALF;
            #ifdef GL_ES
            uniform float red = 0.2;
            uniform float idle;
            #endif
            vec4 color(vec4 p) { return vec4(red, green, 0.0, 1.0); }
            """)
        #expect(
            try await bench.render("a:idle=1,red=0.8", on: .quickest).error { _, _ in
                [0.8, 0.5, 0, 1]
            } <= 1)
    }

    @Test(
        "No way to change a position passes for a read in place",
        arguments: [
            "#define P uv\nvec4 effect(vec2 uv) { P.x = 0.0; return source(uv); }",
            "#define ZERO(v) (v).x *= 0.0\nvec4 effect(vec2 uv) { ZERO(uv); return source(uv); }",
            "#define uv (0.5 * at)\nvec4 effect(vec2 at) { return source(uv); }",
            "vec4 effect(vec2 uv) { { vec2 a, uv; return source(uv); } }",
            "vec4 effect(vec2 uv) { --(uv); return source(uv); }",
            "void move() { uv[0] = 0.0; }\nvec4 color(vec4 p) { move(); return source(uv); }",
        ])
    func movedPositions(glsl: String) throws {
        #expect(try !file(glsl).isPointwise)
    }

    @Test("A read in place fuses through a macro")
    func fusesThroughMacro() throws {
        #expect(
            try file("#define HERE source(uv)\nvec4 effect(vec2 uv) { return HERE * HERE; }")
                .isPointwise)
    }

    @Test(
        "A directive's error names its line",
        arguments: [
            ("\n#if 1", "has no #endif"), ("\n#else", "has no #if"),
            ("\n#if 1 +\n#endif", "a condition is"),
            ("\n#defin A", #"Did you mean "define"?"#), ("\n#error too old", "#error too old"),
            ("#define A 1\n#define A 2", "already defined"),
            ("#define F(a) a\nF(1, 2)", "is given 2"),
        ])
    func errors(glsl: String, cause: String) throws {
        let error = try failure { try file("\(glsl)\n\(Self.plain)") }
        #expect(error.place == "2" && error.message.contains(cause), "\(error)")
    }

    private static func numbered(_ count: Int, _ line: (Int) -> String) -> String {
        (1...count).map(line).joined(separator: "\n")
    }

    private static func repeating(_ text: String, _ count: Int) -> String {
        String(repeating: text, count: count)
    }

    private static let excesses = [
        "operators": "vec4 color(vec4 p) { return p\(repeating("+p", 5_000)); }",
        "brackets": "vec4 color(vec4 p) { return \(repeating("(", 200))p\(repeating(")", 200)); }",
        "macros expand":
            "#define A0 \(repeating("x", 999))\n"
            + numbered(30) { "#define A\($0) A\($0 - 1) A\($0 - 1)" } + "\nA30",
        "macros are nested": "#define F(a) a\n\(repeating("F(", 200))1\(repeating(")", 200))",
        "an array or":
            "vec4 color(vec4 p) { float a[1000][1000], b[1000][1000]; return vec4(a == b); }",
        "or a struct":
            "struct S0 { float a; };\n" + numbered(40) { "struct S\($0) { S\($0 - 1) a, b; };" }
            + plain,
        "more numbers": "vec4 color(vec4 p) { mat4 a[5000]; return a[int(p.r)][0]; }",
        "compares whole": "vec4 color(vec4 p) { float a[int(exp(19.0))]; return vec4(a == a); }",
        "pairs of":
            "void f0() {}\n\(numbered(5_001) { "void f\($0)() { f\($0 - 1)(); }" })\n\(plain)",
        "instructions": "float f0(float x) { return sin(x); }\n"
            + numbered(26) { "float f\($0)(float x) { return f\($0 - 1)(f\($0 - 1)(x)); }" }
            + "\nvec4 color(vec4 p) { return vec4(f26(p.r)); }",
    ]

    @Test(
        "What would take all time or memory is refused by its limit",
        arguments: excesses.keys.sorted())
    func limits(cause: String) throws {
        let error = try failure { try file(Self.excesses[cause] ?? "") }
        #expect((error.code, error.file) == (.limitExceeded, "mine.glsl"))
        #expect(error.message.contains(cause), "\(error)")
    }

    @Test("A chain just within the limit compiles")
    func longChain() throws {
        #expect(
            try file("vec4 color(vec4 p) { return p\(Self.repeating("+p", 3_990)); }").kind
                == .color)
    }

    @Test(
        "A file from a host that is not read is named",
        arguments: [
            ("shader_type canvas_item;\nvoid fragment() { COLOR = vec4(1.0); }", "a Godot shader"),
            (
                "#include \"ReShade.fxh\"\nfloat4 Main() : SV_Target { return 0; }",
                "a ReShade effect"
            ),
            (
                "out vec4 result;\nvoid main() { result = vec4(1.0); }",
                "a fragment shader for OpenGL"
            ),
        ])
    func foreignHosts(text: String, host: String) throws {
        #expect(try failure { try file(text) }.message.hasPrefix("it is \(host)"))
    }
}
