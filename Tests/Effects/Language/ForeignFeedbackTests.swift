import HalationTestbed

/// Buffers that last, and channels, in ISF and Shadertoy.
struct ForeignFeedbackTests {
    let bench: Bench

    init() throws {
        bench = try Bench()
    }

    @Test("A persistent ISF buffer is read before and after it is filled", arguments: Bench.devices)
    func persistent(device: TestDevice) async throws {
        try bench.workspace.write(
            "sum.fs",
            """
            /*{ "INPUTS": [{ "NAME": "inputImage", "TYPE": "image" }, { "NAME": "wave", "TYPE": "audio" }],
                "PASSES": [{ "TARGET": "sum", "PERSISTENT": true, "FLOAT": true }, {}] }*/
            void main() {
                vec4 kept = IMG_THIS_PIXEL(sum);
                gl_FragColor = PASSINDEX == 0 ? kept + IMG_THIS_PIXEL(inputImage) / 8.0
                                              : vec4(kept.rg, IMG_THIS_PIXEL(wave).r, 1);
            }
            """)
        let result = try await bench.render("sum.fs", at: 0.3, on: device)
        let error = result.error {
            RGBA(bench.clip[$0, $1].x / 2, bench.clip[$0, $1].y / 2, 0.5, 1)
        }
        #expect(error < 1)
    }

    private func tab(
        _ name: String, _ inputs: [(type: String, id: String, sampler: String)], _ code: String
    )
        -> String
    {
        let channels = inputs.enumerated().map {
            #"{"channel": \#($0), "type": "\#($1.type)", "id": "\#($1.id)", "sampler": {\#($1.sampler)}}"#
        }
        return """
            {"name": "\(name)", "type": "\(name.words[0].lowercased())", "outputs": [{"id": "\(name)"}],
             "inputs": [\(channels.joined(separator: ","))], "code": "\(code)"}
            """
    }

    @Test(
        "An export's buffers run in order, with their samplers' settings", arguments: Bench.devices)
    func export(device: TestDevice) async throws {
        let tabs = [
            tab(
                "Image",
                [("buffer", "Buffer A", ""), ("buffer", "Buffer B", #""wrap": "repeat""#)],
                "MAIN { c = vec4(AT(iChannel0).r / 8.0, texture(iChannel1, p / R + vec2(1.25, 0)).gb, 1); }"
            ),
            tab(
                "Buffer B",
                [
                    ("buffer", "Buffer A", ""), ("video", "v", #""vflip": "false""#),
                    ("texture", "t", #""filter": "nearest""#),
                ],
                "MAIN { c = vec4(AT(iChannel0).r + 1.0, AT(iChannel1).g, AT(iChannel2).b, 0); }"),
            tab("Buffer A", [("buffer", "Buffer B", "")], "MAIN { c = AT(iChannel0); }"),
            tab(
                "Common", [],
                #"#define R iResolution.xy\n#define AT(s) texture(s, p / R)\n"#
                    + "#define MAIN void mainImage(out vec4 c, vec2 p)"),
        ]
        try bench.workspace.write(
            "toy.json", #"[{"renderpass": [\#(tabs.joined(separator: ","))]}]"#)
        let result = try await bench.render(
            "toy.json:BufferB.iChannel2=image.pam", at: 0.3, on: device)
        let error = result.error { x, y in
            let column = (x + 4) % 16
            let row = Int((Double(y) + 0.5) * 3 / 8)
            return RGBA(3.0 / 8, bench.clip[column, 7 - y].y, bench.image[column / 4, row].z, 1)
        }
        #expect(error < 1)
    }

    @Test("An engine finds a site's texture that is put beside the export later")
    func lateTexture() async throws {
        try bench.workspace.write(
            "toy.json",
            """
            {"renderpass": [{"type": "image",
              "inputs": [{"channel": 0, "type": "texture", "filepath": "/media/a/late.pam"}],
              "code": "void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, p / iResolution.xy); }"}]}
            """)
        let (engine, timeline) = try (TestDevice.quickest.engine(), bench.timeline(["toy.json"]))
        #expect(try await engine.build(timeline).warnings.map(\.code) == [.missingImage])
        try bench.save(bench.next, as: "late.pam")
        #expect(try await engine.build(timeline).warnings.isEmpty)
        let result = try await bench.render(timeline, at: 0, with: engine)
        #expect(result.error { bench.next[$0, $1] } < 1)
    }

    @Test("Any channel takes the clip or a picture")
    func channels() async throws {
        try bench.workspace.write(
            "toy.glsl",
            """
            void mainImage(out vec4 c, vec2 p) {
                vec2 uv = p / iResolution.xy;
                c = vec4(texture(iChannel0, uv).r, texture(iChannel2, uv).gb, 1);
            }
            """)
        let result = try await bench.render(
            "toy.glsl:iChannel0=next.pam,iChannel2=@clip", on: .quickest)
        let error = result.error {
            RGBA(bench.next[$0, $1].x, bench.clip[$0, $1].y, bench.clip[$0, $1].z, 1)
        }
        #expect(error < 1)
    }
}
