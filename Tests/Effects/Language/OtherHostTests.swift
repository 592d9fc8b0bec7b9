import HalationTestbed

/// Shadertoy, gl-transitions and Core Image.
struct OtherHostTests {
    private let bench: Bench
    private var workspace: Workspace { bench.workspace }

    init() throws {
        bench = try Bench()
    }

    @Test("A Shadertoy shader starts at the bottom left", arguments: Bench.devices)
    func shadertoy(device: TestDevice) async throws {
        try workspace.write(
            "a.glsl",
            """
            #define time iTime
            vec4 effect(sampler2D from, vec2 uv) { return texture(from, uv); }
            void mainImage(out vec4 O, vec2 U) {
                float unset;
                O += unset + effect(iChannel0, U / iResolution.xy) * time;
                if (U.y < 2.0) O = texelFetch(iChannel1, ivec2(U), 0);
                if (U.x < iMouse.x) O = vec4(iChannelResolution[1].xy / iFrameRate, iFrame - 4, 0);
            }
            """)
        let result = try await bench.render("a:iChannel1=image.pam,iMouse=1", at: 0.5, on: device)
        let error = result.error { x, y in
            x == 0
                ? [0.4, 0.3, 1, 1]
                : y >= 6 ? bench.image[x % 4, y - 5] : RGBA(bench.clip[x, y].rgb / 2, 1)
        }
        #expect(error <= 1.5)
    }

    @Test(
        "Shadertoy's depth is a half, and its pow takes a negative base in a macro too",
        arguments: Bench.devices)
    func shadertoyDetails(device: TestDevice) async throws {
        try workspace.write(
            "a.glsl",
            """
            #ifdef GL_ES
            #define RAISED(a, b) pow(a, b)
            #endif
            void mainImage(out vec4 O, vec2 U) { O = vec4(gl_FragCoord.z, RAISED(-U.x / 16.0, 6.0), 0, 1); }
            """)
        let error = try await bench.render("a", on: device).error { x, _ in
            [0.5, pow((Double(x) + 0.5) / 16, 6), 0, 1]
        }
        #expect(error <= 1.5)
    }

    @Test("Names that differ only in their Unicode form are two effects")
    func unicodeForms() async throws {
        try workspace.write("\u{E9}.glsl", "vec4 color(vec4 p) { return vec4(1, 0, 0, 1); }")
        try workspace.write("e\u{301}.glsl", "vec4 color(vec4 p) { return p.grba; }")
        let result = try await bench.render("\u{E9}.glsl", "e\u{301}.glsl", on: .quickest)
        #expect(result.error { _, _ in [0, 1, 0, 1] } == 0)
    }

    @Test("A derivative is the step to the next pixel", arguments: Bench.devices)
    func derivatives(device: TestDevice) async throws {
        try workspace.write(
            "a.glsl",
            """
            void mainImage(out mediump vec4 O, const in vec2 U) {
                float red = texture(iChannel0, U / iResolution.xy).r;
                O = vec4(0.5 + dFdx(red) / 2.0, dFdy(U * U).y / 20.0, fwidth(U.x - 3.0 * U.y) / 10.0, 1);
            }
            """)
        let error = try await bench.render("a", on: device).error { x, y in
            let step = bench.clip[min(x + 1, 15), y].x - bench.clip[x, y].x
            return [0.5 + step / 2, Double(8 - y) / 10, 0.4, 1]
        }
        #expect(error <= 1.5)
    }

    @Test("A gl-transition reads its own texture the right way up", arguments: Bench.devices)
    func glTransition(device: TestDevice) async throws {
        try workspace.write(
            "a.glsl",
            """
            uniform sampler2D matte;
            uniform vec3 color /* = vec3(0.5) */;
            const float one = pow(1.0, 2.0);
            float edge = progress * one;
            vec4 mainImage(vec2 p) { return getFromColor(p) * texture2D(matte, p); }
            vec4 transition(vec2 p) {
                float cube = pow(color.r - 1.0 - p.x * 1e-6, 3.0);
                return p.y < edge ? getToColor(p) + vec4(cube, 0, 0, 1) : mainImage(p);
            }
            """)
        let error = try await bench.render(transition: "a:matte=next.pam", on: device).error {
            x, y in
            y >= 6 ? bench.next[x, y] - [0.125, 0, 0, 0] : bench.clip[x, y] * bench.next[x, y]
        }
        #expect(error <= 1.5)
    }

    @Test(
        "A transition weighs colours by alpha, so nothing darkens on a clear background",
        arguments: Bench.devices, ["dissolve", "defocus", "dip:color=#0000ff00"])
    func alpha(device: TestDevice, transition: String) async throws {
        var timeline = Timeline(
            output: Output(size: Resolution(Bench.size), fps: 1),
            clips: [
                Clip(color: .transparent),
                Clip(color: Color(red: 1, green: 0.6, blue: 0.2, alpha: 0.8)),
            ])
        timeline.output.background = .transparent
        timeline.clips[1].transition = try Transition(parsing: transition)
        timeline.clips[1].transition?.duration = 5
        // Progress is 0.7.
        let share = ["dissolve": 0.7, "defocus": 1.0][transition] ?? 0.4
        let result = try await bench.render(timeline, at: 3, on: device)
        #expect(result.error { _, _ in [1, 0.6, 0.2, 0.8 * share] } <= 1.5)
    }

    @Test(
        "Core Image's names take its parameters and its units",
        arguments: [
            ("CISepiaTone:inputIntensity=0.6", "sepia:intensity=0.6"),
            ("cigaussianblur:radius=2", "blur:radius=2"), ("CIColorInvert", "invert"),
            ("CIHueAdjust:inputAngle=1.570796", "hue:degrees=90"),
            ("CIExposureAdjust:inputEV=-1", "exposure:stops=-1"),
            ("CIVignette", "brightness"), ("CIVignette:inputIntensity=0.5", "vignette"),
            ("CIColorControls:inputContrast=0.5", "contrast:amount=0.5"),
            ("CIColorMonochrome:inputColor=0.5/0.5/0.5", "monochrome"),
            ("CISharpenLuminance", "sharpen:amount=0.4,radius=1.69"),
            ("CIPhotoEffectNoir", "noir"), ("CIPhotoEffectTonal", "monochrome"),
        ])
    func coreImage(alias: String, own: String) async throws {
        let expected = try await bench.render(own, on: .quickest)
        #expect(try await bench.render(alias, on: .quickest).difference(from: expected) <= 1)
    }

    @Test("Core Image adds its brightness, and counts from the bottom left")
    func coreImageUnits() async throws {
        let brighter = try await bench.render("CIColorControls:inputBrightness=0.2", on: .quickest)
        #expect(brighter.error { bench.clip[$0, $1] + 0.2 } <= 1.5)
        let squares = try await bench.render(
            "CIPixellate:inputScale=3,inputCenter=0/0", on: .quickest)
        #expect(squares.error { bench.clip[min($0 / 3 * 3 + 1, 15), ($1 + 1) / 3 * 3] } <= 1.5)
    }

    @Test("Both renderers draw each alias alike", arguments: BuiltInShaders.aliases)
    func aliasesAgree(name: String) async throws {
        let expected = try await bench.render(name, on: .vulkan)
        #expect(try await bench.render(name, on: .quickest).difference(from: expected) <= 2)
    }

    @Test("A name is looked up beside the timeline, in --effects-dir, and in the user's folder")
    func lookUpOrder() throws {
        let folders = ["config/halation/effects", "extra", "."]
        try workspace.write("extra/other.txt", "")
        for (index, folder) in folders.enumerated() {
            try workspace.write(
                "\(folder)/sepia.\(index == 1 ? "frag" : "glsl")",
                "// In \(folder)\nvec4 color(vec4 p) { return p; }")
            let output = try workspace.halation("effects sepia --effects-dir extra").output
            #expect(output.hasPrefix("sepia: In \(folder)\n"))
        }
    }
}
