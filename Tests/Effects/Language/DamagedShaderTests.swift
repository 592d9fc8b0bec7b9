import HalationCache
import HalationTestbed

struct DamagedShaderTests {
    private static let samples = [
        """
        /*{ "INPUTS": [{"NAME": "inputImage", "TYPE": "image"},
            {"NAME": "m", "TYPE": "long", "VALUES": [1, 2], "LABELS": ["a"], "DEFAULT": 2},
            {"NAME": "p", "TYPE": "point2D", "MIN": [0, 0], "MAX": [1, 1]}],
            "PASSES": [{"TARGET": "t", "WIDTH": "max($WIDTH / $m, 1.0)"}, {}] }*/
        void main() { gl_FragColor = IMG_THIS_PIXEL(t) + pow(p.x, 2.0); }
        """,
        """
        #include <shapes.glsl>
        uniform sampler2D map = "a.png"; // [repeat, color] A map.
        float total, pair[2];
        vec4 effect(vec2 uv) { for (;;) break; return fwidth(texture(map, uv)); }
        """,
        "#define T iTime\nvoid mainImage(out vec4 O, vec2 U) { O = texture(iChannel1, U + T); }",
    ]

    @Test(
        "A file with a part cut out or moved is read, or refused in its own name",
        arguments: samples)
    func damage(sample: String) throws {
        try ShaderCompiler(cache: DiskCache(folder: nil)).check(EffectFile(text: sample, name: "a"))
        var random = SeededGenerator(seed: 8)
        var refusals = 0
        for _ in 0..<150 {
            var text = Array(sample)
            let start = Int.random(in: text.indices, using: &random)
            let part = text[start...].prefix(.random(in: 1...6, using: &random))
            text.removeSubrange(part.indices)
            if Bool.random(using: &random) {
                text.insert(contentsOf: part, at: .random(in: 0...text.count, using: &random))
            }
            do {
                _ = try EffectFile(text: String(text), name: "a")
            } catch let error as HalationError {
                #expect(error.file == "a", "\(String(text))")
                refusals += 1
            }
        }
        #expect((1..<150).contains(refusals))
    }
}
