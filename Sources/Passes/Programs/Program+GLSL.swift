import HalationCore
import HalationEffects

extension Program {
    /// GLSL that defines `vec4 shade(vec2 pixelCenter)`, the colour of one pixel of the pass.
    ///
    /// A renderer follows it with `main` and with the bodies of `streamN()`, `textureN(position)`,
    /// `tableN(index)` and `cubeN(at)`. Effects come first, so that none can name what a renderer
    /// declares.
    package var glsl: String {
        var lines = ["#version 450", "#extension GL_EXT_control_flow_attributes : enable"]
        lines.append("#define HALATION_VALUE_COUNT \(valueCount)")
        lines.append(BuiltInShaders.text("core/host/prelude"))
        lines += signatures.map { $0 + ";" }
        let texts = stages.enumerated().map { StageText(stage: $1, index: $0) }
        let suppliers = Set(stages.flatMap(\.file.suppliers))
        lines += suppliers.sorted().map { BuiltInShaders.text("core/host/" + $0) }
        lines += texts.flatMap(\.lines)
        if suppliers.contains("samplers") {
            lines += ["vec4 halationSample(int index, vec2 at) {"] + texts.flatMap(\.samplerCases)
            lines.append("return vec4(0.0); }")
        }
        let color = premultiplies ? "halationPremultiplied(\(result.glsl()))" : result.glsl()
        lines.append("vec4 shade(vec2 center) { halationPixel = center; return \(color); }\n")
        return lines.joined(separator: "\n")
    }

    /// Host code that only completes the program, and reads nothing.
    package var plainHost: String {
        signatures.map { "\($0) { return vec4(0.0); }\n" }.joined()
            + BuiltInShaders.text("core/host/plain")
    }

    /// The functions that a renderer supplies.
    private var signatures: [String] {
        (0..<streamCount).map { "vec4 stream\($0)()" }
            + (0..<textureCount).map { "vec4 texture\($0)(vec2 position)" }
            + (0..<tableCount).flatMap {
                ["vec4 table\($0)(int index)", "vec4 cube\($0)(vec3 at)"]
            }
    }

    /// The line, past the end of any file, on which the call of a stage's function stands.
    static let entryLine = 9_000_000

    /// What stands before each global name of the stage at `index`.
    static func prefix(ofStage index: Int) -> String { "halation\(index)x" }
}

extension Program.Operand {
    /// An expression for the colour. A texture is read at `at`.
    func glsl(premultiplied: Bool = false) -> String {
        var (color, isPremultiplied) = ("", false)
        switch self {
        case .stage(let index):
            color = "halationStage\(index)()"
        case .stream(let index, let isWeighted):
            (color, isPremultiplied) = ("stream\(index)()", isWeighted)
        case .texture(let index, let slot, let alpha):
            color = "texture\(index)(halationMap(at, halationValues[\(slot)]))"
            isPremultiplied = alpha == .weight || premultiplied
        }
        guard isPremultiplied != premultiplied else { return color }
        return "\(premultiplied ? "halationPremultiplied" : "halationStraight")(\(color))"
    }
}
