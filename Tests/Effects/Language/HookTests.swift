import HalationCPU
import HalationTestbed

/// Files for mpv.
struct HookTests {
    let workspace: Workspace

    init() throws {
        workspace = try Workspace()
    }

    /// In BT.709's limited range, with chroma that changes slowly.
    private static let format = FrameFormat(size: Size(16, 8), pixels: .yuv420)

    private func video() throws -> Frame {
        var random = SeededGenerator(seed: 1)
        return try Frame.make(Self.format) { part, x, y in
            part == 0 ? random.int(80...160) : 120 + (part == 1 ? 2 * x : 3 * y)
        }
    }

    private func render(
        _ hook: String, _ frame: Frame, size: Size, as pixels: PixelFormat = PixelFormat(.yuv),
        orientation: Orientation = .upright, on device: TestDevice
    ) throws -> Frame {
        var scene = Scene(size: size)
        var clip = scene.clip(frame, orientation: orientation)
        clip.effects = hook.isEmpty ? [] : [try Effect(glsl: hook, in: workspace)]
        scene.timeline.clips = [clip]
        return try scene.render(on: device, as: pixels)
    }

    private static let doubling = """
        //!HOOK LUMA
        //!BIND HOOKED
        //!SAVE NEGATIVE
        //!COMPONENTS 1
        vec4 hook() { return 1.0 - HOOKED_texOff(vec2(1, 0)); }

        //!HOOK LUMA
        //!BIND NEGATIVE
        //!WIDTH HOOKED.w 2 *
        //!HEIGHT 2 NEGATIVE.h *
        //!WHEN OUTPUT.w LUMA.w >
        vec4 hook() { return texelFetch(NEGATIVE_raw, ivec2(NEGATIVE_pos * NEGATIVE_size), 0); }
        """

    @Test(
        "Hooks double the luma before any scaling, when their condition holds",
        arguments: Bench.devices)
    func luma(device: TestDevice) throws {
        let frame = try video()
        for factor in [1, 2] {
            let size = Size(16 * factor, 8 * factor)
            let result = try render(Self.doubling, frame, size: size, on: device)
            let gaps = size.places.map { x, y in
                let doubled = 255 - frame[component: 0, min(x / 2 + 1, 15), y / 2]
                return abs(
                    result[component: 0, x, y] - (factor == 2 ? doubled : frame[component: 0, x, y])
                )
            }
            #expect(gaps.max() ?? 0 <= 1)
        }
    }

    @Test("An index past a shared array reads its last element")
    func sharedIndex() throws {
        let hook = """
            //!HOOK MAIN
            //!BIND HOOKED
            //!COMPUTE 8 8
            shared float cells[64];
            void hook() {
                cells[gl_LocalInvocationIndex] = gl_LocalInvocationIndex == 63u ? 0.6 : 0.0;
                barrier();
                float last = cells[int(gl_LocalInvocationIndex + 1u) * 10000000];
                imageStore(out_image, ivec2(gl_GlobalInvocationID), vec4(vec3(last), 1.0));
            }
            """
        let picture = try Frame.noise()
        let result = try render(hook, picture, size: picture.format.size, as: .rgba, on: .vulkan)
        #expect(result.error { _, _ in RGBA(0.6, 0.6, 0.6, 1) } <= 1)
    }

    @Test("A compute hook with more shared memory than the device has is refused")
    func largeSharedMemory() throws {
        let hook = """
            //!HOOK MAIN
            //!BIND HOOKED
            //!COMPUTE 8 8
            shared vec4 one[16000], other[16000];
            void hook() {
                one[gl_LocalInvocationIndex] = other[gl_LocalInvocationIndex] = vec4(1.0);
                barrier();
                imageStore(out_image, ivec2(gl_GlobalInvocationID), one[0] * other[1]);
            }
            """
        let picture = try Frame.noise()
        let error = try failure {
            try render(hook, picture, size: picture.format.size, as: .rgba, on: .vulkan)
        }
        #expect(error.code == .limitExceeded)
        #expect(error.message.contains("shared memory, and this needs \(2 * 16_000 * 16)"))
    }

    @Test("A list that is too long for SPIR-V is refused")
    func longList() throws {
        let list = (0..<65_533).map { "\($0 % 2)." }.joined(separator: ",")
        let hook =
            "//!HOOK MAIN\n//!BIND HOOKED\nconst float table[] = float[](\(list));\n"
            + "vec4 hook() { return vec4(table[int(HOOKED_pos.x * 6e4)]); }"
        let picture = try Frame.noise()
        let error = try failure {
            try render(hook, picture, size: picture.format.size, on: .quickest)
        }
        #expect(error.code == .limitExceeded)
    }

    @Test("A file draws the same with any line ends", arguments: ["\r\n", "\r"])
    func lineEnds(end: String) throws {
        let (text, size) = ("// A licence.\n" + Self.doubling, Size(32, 16))
        let clean = try render(text, video(), size: size, on: .quickest)
        let other = try render(text.replacing("\n", with: end), video(), size: size, on: .quickest)
        #expect(other.hasSamples(of: clean))
    }

    @Test(
        "Chroma is hooked on its own samples, and stays in place however it is stored",
        arguments: 0..<8)
    func chroma(turn: Int) throws {
        let orientation = Orientation(
            isTransposed: turn & 1 != 0, flipsAcross: turn & 2 != 0, flipsDown: turn & 4 != 0)
        let size = turn & 1 == 0 ? Size(16, 8) : Size(8, 16)
        let hook = """
            //!HOOK CHROMA
            //!BIND HOOKED
            vec4 hook() { return HOOKED_size.x * HOOKED_size.y == 32.0 ? HOOKED_texOff(0).yxzw : vec4(0); }
            """
        let (result, plain) = (
            try render(hook, video(), size: size, orientation: orientation, on: .quickest),
            try render("", video(), size: size, orientation: orientation, on: .quickest)
        )
        let gaps = size.places.map {
            abs(result[component: 1, $0, $1] - plain[component: 2, $0, $1])
        }
        #expect(gaps.max() ?? 0 <= 1)
    }

    @Test("An offset is undone, and a table and a parameter are read", arguments: Bench.devices)
    func main(device: TestDevice) throws {
        let hook = """
            //!PARAM gain
            //!TYPE float
            0.5

            //!HOOK MAIN
            //!BIND MAIN
            //!BIND tints
            //!OFFSET 1 0
            vec4 hook() { return MAIN_texOff(vec2(-1, 0)) * texture(tints, vec2(0.7, 0.5)) * gain; }

            //!HOOK POSTKERNEL
            //!BIND HOOKED
            vec4 hook() { return HOOKED_tex(HOOKED_pos).bgra; }

            //!TEXTURE tints
            //!SIZE 2 1
            //!FORMAT rgba16f
            00000000000000000000000000000000000000400000803f0000003f0000803f
            """
        let picture = try Frame.noise()
        // Sixteen bits are not dithered.
        let deep = PixelFormat(.rgb, depth: 16)
        let result = try render(hook, picture, size: picture.format.size, as: deep, on: device)
        let error = result.error { x, y in
            let own = picture[min(x, 22), y]
            return RGBA(own.z / 4, own.y / 2, own.x, 1)
        }
        #expect(error < 0.5)
    }

    @Test("A compute hook shares memory on Vulkan, and the CPU renderer turns it down")
    func compute() throws {
        let hook = """
            //!HOOK MAIN
            //!BIND HOOKED
            //!COMPUTE 8 4
            shared vec4 tile[gl_WorkGroupSize.x * gl_WorkGroupSize.y];
            void hook() {
                tile[gl_LocalInvocationIndex] = HOOKED_tex(HOOKED_map(gl_GlobalInvocationID.xy));
                barrier();
                imageStore(out_image, ivec2(gl_GlobalInvocationID), tile[31u - gl_LocalInvocationIndex]);
            }
            """
        let picture = try Frame.noise()
        let result = try render(hook, picture, size: picture.format.size, as: .rgba, on: .vulkan)
        #expect(result.error { x, y in picture[x ^ 7, y ^ 3] } < 1)
        #expect(throws: Unsupported.self) {
            try render(hook, picture, size: picture.format.size, on: .quickest)
        }
    }

    @Test(
        "A mistake is named on its line",
        arguments: [
            ("//!HOOK LUMA\n//!WITDH 2\n", "2", "Did you mean \"WIDTH\""),
            ("\n//!HOOK LUMA\n//!WIDTH 2 *\nvec4 hook() { return vec4(0); }", "2", "not a formula"),
            ("//!HOOK SIGMOID\nvec4 hook() { return vec4(0); }", "1", "must hook"),
            ("//!HOOK LUMA\nvec4 hook() {\nreturn nothing; }", "3", "undeclared"),
            ("\r//!HOOK LUMA\rvec4 hook() {\rreturn nothing; }", "4", "undeclared"),
            (
                "//!HOOK LUMA\nint a;\n//!TEXTURE a\n//!SIZE 2 2\n//!FORMAT r8\n00", "3",
                "not 2x2 pixels"
            ),
        ])
    func mistakes(text: String, line: String, message: String) async throws {
        let url = try workspace.write("a.hook", text)
        let error = try await failure {
            try await TestDevice.quickest.engine().trial(of: Effect(url.path))
        }
        #expect(error.place == line && error.message.contains(message), "\(error)")
    }
}
