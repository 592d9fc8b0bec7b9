import HalationTestbed

struct ShaderCommandTests {
    let workspace: Workspace

    init() throws {
        workspace = try Workspace()
    }

    private func paint(_ expression: String, as name: String = "mine.glsl") throws {
        try workspace.save(name, "vec4 color(vec4 p) {\n    return \(expression);\n}\n")
    }

    @Test(
        "Each starter works, and gives the same pictures on both renderers",
        arguments: [("color", 1), ("effect", 2), ("transition", 1), ("multipass", 0)])
    func starters(kind: String, dispatches: Int) throws {
        #expect(try workspace.halation("shader new mine --kind \(kind)").status == 0)
        let check = try workspace.halation("shader check mine.glsl")
        #expect(check.status == 0, "\(check.errors)")
        #expect(check.output.contains("It fuses with the effects before it") == (dispatches == 1))
        #expect(
            check.output.contains(
                dispatches == 0
                    ? "glow    bright, blurred by radius" : "takes \(dispatches) dispatch"))
        #expect(try workspace.halation("shader test mine.glsl --update --device cpu").status == 0)
        let test = try workspace.halation("shader test mine.glsl --device vulkan")
        #expect(test.status == 0, "\(test.output)")
        #expect(test.output.contains(#/cost +[\d.]+ ms at 1080p, [\d.]+ ms at 4K, on /#))
    }

    @Test("A starter never replaces a file unasked")
    func newKeepsFiles() throws {
        try workspace.write("mine.glsl", "precious")
        #expect(try workspace.halation("shader new mine").status == 2)
        #expect(try workspace.bytes("mine.glsl") == Array("precious".utf8))
    }

    @Test(
        "Every file's error comes with its place and its line, and the good files are still listed")
    func errors() throws {
        try paint("p * nothing")
        try paint("p", as: "good.glsl")
        try workspace.write("part.glsl", "// A helper.\r\nfloat third() { return 1.0 / ; }\r\n")
        try workspace.write(
            "whole.glsl", "#include \"part.glsl\"\nvec4 color(vec4 p) { return p; }")
        let outcome = try workspace.halation("shader check mine.glsl good.glsl whole.glsl")
        let lines = outcome.errors.split(separator: "\n")
        #expect(outcome.status == 2)
        try #require(lines.count == 7, "\(lines)")
        #expect(lines[0].hasPrefix("mine.glsl:2:16: 'nothing'"))
        #expect(lines[1...2] == ["  2 |     return p * nothing;", "    |                ^"])
        #expect(
            lines[3].hasPrefix("part.glsl:2:30: ")
                && lines[4] == "  2 | float third() { return 1.0 / ; }")
        #expect(lines[6] == "error: 2 of 3 files failed")
        #expect(outcome.output.hasPrefix("good.glsl"))
    }

    @Test("All of a file's errors come at once, each at its column")
    func allErrors() throws {
        try workspace.write(
            "mine.glsl",
            """
            uniform float amount = 3.0; // [0, 1]
            #define TWICE(x) (2.0 * x)
            vec4 color(vec4 pixel) {
                float share = TWICE(amuont) + smothstep(0.0, 1.0, amount);
                return pixle * share;
            }
            #pragma linaer
            """)
        let lines = try workspace.halation("shader check mine.glsl").errors.split(separator: "\n")
            .filter { $0.hasPrefix("mine") }
        let expected = [
            ("1:1", "from 0 to 1"), ("4:25", #""amount"?"#), ("4:35", #""smoothstep"?"#),
            ("5:12", #""pixel"?"#), ("7:2", #""linear"?"#),
        ]
        try #require(lines.count == expected.count, "\(lines)")
        for (line, (place, cause)) in zip(lines, expected) {
            #expect(line.hasPrefix("mine.glsl:\(place): ") && line.contains(cause), "\(line)")
        }
    }

    @Test("Control characters in a file never reach the terminal")
    func escapes() throws {
        try workspace.write(
            "a\u{1B}.glsl", "// In \u{1B}[31m red.\nvec4 color(vec4 p) { return p; }")
        for command in [
            "effects ./a\u{1B}.glsl", "effects ./a\u{1B}.glsl --markdown",
            "shader check a\u{1B}.glsl",
        ] {
            let output = try workspace.halation(command).output
            #expect(output.contains("red.") && !output.unicodeScalars.contains("\u{1B}"))
        }
    }

    private static let twoPasses = """
        #pragma pass place = where
        #pragma pass small = flat scale 0.5
        vec4 where(vec2 uv) { return vec4(uv * resolution, -1e9, 7.0); }
        vec4 flat(vec2 uv) { return vec4(0.25, 0.5, 1.0, 1.0); }
        vec4 effect(vec2 uv) {
            return vec4(place(uv).x * small(uv).r, sqrt(-1.0 - uv.x), 1e-9, source(uv).a);
        }
        """

    @Test("A probe prints each pass's floats at a pixel", arguments: ["cpu", "vulkan"])
    func probing(device: String) throws {
        try workspace.ffmpeg("-f lavfi -i color=0x0033FF:s=32x16,format=rgb24 -frames:v 1 in.png")
        try workspace.write("mine.glsl", Self.twoPasses)
        let outcome = try workspace.halation(
            "shader probe mine.glsl --input in.png --pixel 9,4 --device \(device)")
        let rows = outcome.output.split(separator: "\n").dropFirst().map { String($0).words }
        try #require(
            rows.map(\.first) == ["source", "place", "small", "result"], "\(outcome.errors)")
        let expected: [[Double]] = [
            [0, 0.2, 1, 1], [9.5, 4.5, -1e9, 7], [0.25, 0.5, 1, 1], [2.375, .nan, 1e-9, 1],
        ]
        #expect(rows.allSatisfy { $0.count == 5 }, "\(rows)")
        for (word, number) in zip(rows.flatMap { $0.dropFirst() }, expected.joined()) {
            let found = try #require(Double(word))
            #expect(
                number.isNaN ? found.isNaN : abs(found - number) <= 1e-6 * abs(number), "\(rows)")
        }
        let outside = try workspace.halation("shader probe mine.glsl --input in.png --pixel 32,0")
        #expect(outside.status == 2 && outside.errors.contains("has no pixel 32,0"))
    }

    @Test("Watching can show a pass")
    func showing() throws {
        try workspace.write("mine.glsl", Self.twoPasses)
        let wrong = try workspace.halation("shader watch mine.glsl --show smal -o still.png")
        #expect(wrong.status == 2 && wrong.errors.contains(#"Did you mean "small"?"#))
        let process = try workspace.start(
            "shader watch mine.glsl --show small --size 32x18 -o still.png".words)
        #expect(eventually { workspace["still.png"].exists })
        let pixel = try workspace.pixels("still.png", as: "rgb24").prefix(3)
        #expect(zip(pixel, [63.75, 127.5, 255]).allSatisfy { abs(Double($0) - $1) <= 1 })
        process.send(SIGTERM)
        #expect(try process.wait().status == 143)
    }

    @Test(
        "A probe of a hook prints what goes in and what comes out",
        arguments: ["", "--input in.png"])
    func probingHook(input: String) throws {
        try workspace.ffmpeg("-f lavfi -i color=0x0033FF:s=32x16,format=rgb24 -frames:v 1 in.png")
        try workspace.write(
            "a.hook",
            "//!HOOK MAIN\n//!BIND HOOKED\nvec4 hook() { return 1.0 - HOOKED_tex(HOOKED_pos); }")
        let outcome = try workspace.halation("shader probe a.hook --pixel 9,4 \(input)")
        let rows = outcome.output.split(separator: "\n").dropFirst().map {
            String($0).words.compactMap { Double($0) }
        }
        try #require(rows.map(\.count) == [4, 4], "\(outcome.errors)")
        #expect((0..<3).allSatisfy { abs(rows[0][$0] + rows[1][$0] - 1) < 0.002 }, "\(rows)")
        #expect(rows[0][3] == 1 && (input.isEmpty || abs(rows[0][1] - 0.2) < 0.002))
    }

    @Test("A test claims no comparison for a shader that only Vulkan runs")
    func comparingComputeHook() throws {
        try workspace.write(
            "a.hook",
            """
            //!HOOK MAIN
            //!BIND HOOKED
            //!COMPUTE 8 8
            void hook() { imageStore(out_image, ivec2(gl_GlobalInvocationID), vec4(0.5)); }
            """)
        let outcome = try workspace.halation("shader test a.hook --update")
        let vulkan = try TestDevice.vulkan.renderer().device.name
        #expect(outcome.output.contains("alike   not known"), "\(outcome.output)")
        #expect(outcome.output.contains("at 4K, on \(vulkan)"), "\(outcome.output)")
    }

    @Test("A test compares the renderers, and with --exact fails if they differ")
    func comparing() throws {
        try paint("p.bgra")
        let alike = try workspace.halation("shader test mine.glsl --update --exact")
        #expect(alike.status == 0 && alike.output.contains("alike   ok"), "\(alike.output)")
        // GLSL leaves this power undefined: it is 0 on the CPU renderer, and NaN on Vulkan.
        try paint("vec4(vec3(isnan(pow(-1.0 - uv.x, 0.3))), 1.0)")
        let unlike = try workspace.halation("shader test mine.glsl --update --exact")
        #expect(unlike.status == 1 && unlike.output.contains("\(480 * 270) pixels are off"))
        #expect(workspace["mine.renderers.diff.png"].exists)
    }

    @Test("The generated code is shown, and SPIRV-Tools takes its SPIR-V")
    func emitting() throws {
        try paint("p * 0.4375")
        #expect(
            try workspace.halation("shader check mine.glsl --emit glsl").output.contains(
                "return p * 0.4375;"))
        try workspace.write(
            "mine.spvasm", bytes: workspace.halation("shader check mine.glsl --emit spirv").bytes)
        try workspace.run("spirv-as --target-env vulkan1.1 mine.spvasm -o mine.spv".words)
        try workspace.run("spirv-val --target-env vulkan1.1 mine.spv".words)
    }

    @Test("A changed picture fails, with its pixels marked, until it is mended")
    func goldens() throws {
        try paint("vec4(1.0 - p.rgb, p.a)")
        let missing = try workspace.halation("shader test mine.glsl --device cpu")
        #expect(missing.status == 1 && missing.output.contains("there is no mine.colors.png"))
        try workspace.halation("shader test mine.glsl --update --device cpu")
        // The chart's second bar is red, so it comes out cyan.
        let bar = try workspace.pixels("mine.colors.png", as: "rgb24", filter: "crop=1:1:90:200")
        #expect(bar == [0, 255, 255])

        try paint(
            "vec4(uv.x < 0.25 && uv.y > 0.5 ? vec3(0.5) + 10.0 * (0.5 - round(1.0 - p.rgb)) : 1.0 - p.rgb, p.a)"
        )
        let changed = try workspace.halation("shader test mine.glsl --device cpu")
        #expect(changed.status == 1)
        #expect(
            changed.output.contains("colors  FAILED: \(120 * 135) pixels are off, by up to 255"))
        let marks = try workspace.pixels("mine.colors.diff.png", as: "rgb24")
        for index in stride(from: 0, to: 480 * 270, by: 97) {
            #expect(
                (marks[index * 3] > marks[index * 3 + 1])
                    == (index % 480 < 120 && index / 480 >= 135))
        }

        try paint("vec4(1.0 - p.rgb + 2.0 / 255.0, p.a)")
        #expect(try workspace.halation("shader test mine.glsl --device cpu").status == 0)
        #expect(!workspace.names.contains { $0.contains("diff") })
        #expect(
            try workspace.halation("shader test mine.glsl --tolerance 1 --device cpu").status == 1)
    }

    @Test(
        "Pixels that are no finite numbers fail, and never become golden",
        arguments: [
            ("vec4(sqrt(uv.x - 0.25), p.gba)", "cpu", "32400 NaN pixels"),
            ("vec4(pow(uv.y - 0.5, 0.3), p.gba)", "auto", "64800 NaN pixels"),
            ("vec4(1.0 / floor(uv.x * 2.0), p.gba)", "vulkan", "64800 infinite pixels"),
        ])
    func invalidPixels(expression: String, device: String, count: String) throws {
        try paint(expression)
        let outcome = try workspace.halation("shader test mine.glsl --update --device \(device)")
        #expect(
            outcome.status == 1 && outcome.output.contains("colors  FAILED: \(count)"),
            "\(outcome.output)")
        #expect(!workspace["mine.colors.png"].exists && workspace["mine.colors.diff.png"].exists)
    }

    @Test("Watching waits out a broken start, follows each save, and keeps the last good picture")
    func watching() throws {
        try workspace.ffmpeg("-f lavfi -i color=0x204060:s=32x18,format=rgb24 -frames:v 1 in.png")
        try paint("early")
        let process = try workspace.start(
            "shader watch mine.glsl --input in.png -o still.png".words)
        func shows(_ rgb: [UInt8]) -> Bool {
            eventually { (try? workspace.pixels("still.png", as: "rgb24").prefix(3)) == rgb[...] }
        }
        #expect(eventually { process.errors.contains("mine.glsl:2: 'early'") })
        try paint("p.bgra")
        #expect(shows([0x60, 0x40, 0x20]))
        try paint("later")
        #expect(eventually { process.errors.contains("  2 |     return later;") })
        #expect(shows([0x60, 0x40, 0x20]))
        try workspace.write("mine.glsl", "vec4 color(vec4 p) { return p.ggga; }")
        #expect(shows([0x40, 0x40, 0x40]))
        process.send(SIGTERM)
        #expect(try process.wait().status == 143)
    }
}
