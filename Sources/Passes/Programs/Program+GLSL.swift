import HalationCore
import HalationEffects

extension Program {
    /// GLSL that defines `vec4 shade(vec2 pixelCenter)`, the colour of one pixel of the pass.
    ///
    /// A renderer follows it with `main` and with the bodies of `streamN()`, `textureN(position)`,
    /// `tableN(index)` and `cubeN(at)`. Effects come first, so that none can name what a renderer
    /// declares. Code that is set `apart` is for finding errors, as `Template` explains.
    package func glsl(apart: Bool = false) -> String {
        var lines = ["#version 450"]
        lines += ["control_flow_attributes", "samplerless_texture_functions"].map {
            "#extension GL_EXT_\($0) : enable"
        }
        lines.append("#define HALATION_VALUE_COUNT \(valueCount)")
        if stages.contains(where: { $0.file.samplers.contains(where: $0.file.picksLevels) }) {
            lines.append("#define HALATION_MIPMAPS")
        }
        if let threads = workgroup?.threads {
            lines += [
                "layout(local_size_x = \(threads.width), local_size_y = \(threads.height)) in;",
                "void halationStore(ivec2 pixel, vec4 color);",
            ]
        }
        lines.append(BuiltInShaders.text("core/host/prelude"))
        lines += signatures.map { $0 + ";" } + weighingReads
        let texts = stages.enumerated().map { StageText(stage: $1, index: $0) }
        let suppliers = Set(stages.flatMap(\.file.suppliers))
        lines += EffectFile.Supplier.allCases.filter(suppliers.contains).map {
            BuiltInShaders.text("core/host/\($0)")
        }
        lines += texts.flatMap { $0.lines(apart: apart) }
        for (supplier, function) in [
            (EffectFile.Supplier.samplers, "halationSample"), (.levels, "halationSampleLevels"),
        ]
        where suppliers.contains(supplier) {
            lines.append("vec4 \(function)(int index, vec2 at) {")
            lines += texts.flatMap { $0.samplerCases(ofLevels: supplier == .levels) }
            lines.append("return vec4(0.0); }")
        }
        let color = premultiplies ? "halationPremultiplied(\(result.glsl()))" : result.glsl()
        lines.append("vec4 shade(vec2 center) { halationPixel = center; return \(color); }\n")
        return lines.joined(separator: "\n")
    }

    /// Host code that only completes the program, and reads nothing.
    package var plainHost: String {
        signatures.map { "\($0) { return vec4(0.0); }\n" }.joined()
            + (workgroup == nil ? "" : "void halationStore(ivec2 pixel, vec4 color) {}\n")
            + BuiltInShaders.text("core/host/plain")
    }

    /// A function for each texture whose colours are yet to be weighed by their alpha.
    private var weighingReads: [String] {
        let indices = stages.flatMap(\.pictures.values).compactMap { operand -> Int? in
            if case .texture(let index, _, .straight) = operand { index } else { nil }
        }
        guard !indices.isEmpty else { return [] }
        return [BuiltInShaders.text("core/host/weighing")]
            + Set(indices).sorted().map { "HALATION_WEIGHING(halationWeighed\($0), texture\($0))" }
    }

    /// The functions that a renderer supplies.
    private var signatures: [String] {
        (0..<streamCount).map { "vec4 stream\($0)()" }
            + (0..<textureCount).map { "vec4 texture\($0)(vec2 position)" }
            + (0..<tableCount).flatMap {
                ["vec4 table\($0)(int index)", "vec4 cube\($0)(vec3 at)"]
            }
    }

    /// Whether a function of its code is one that a renderer supplies.
    package func isSupplied(function name: String) -> Bool {
        signatures.contains { $0.hasPrefix("vec4 \(name)(") }
    }

    /// The line, past the end of any file, on which the call of a stage's function stands.
    static let entryLine = 9_000_000

    /// What stands before each global name of the stage at `index`.
    static func prefix(ofStage index: Int) -> String { "halation\(index)x" }

    /// Whether a function of its code must be worked out just as it is written, as an effect's
    /// must and the engine's own need not. It is nil for one that does as its caller does.
    package func isLiteral(function name: String) -> Bool? {
        if ["shade", "halationFrom", "halationTo"].contains(where: name.hasPrefix) { return false }
        let digits = name.trimmingPrefix("halation").trimmingPrefix("Stage").prefix(
            while: \.isNumber)
        return Int(digits).flatMap { stages.indices.contains($0) ? !stages[$0].file.isCore : nil }
    }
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
            let position = "halationMap(at, halationValues[\(slot)])"
            color =
                alpha == .straight
                ? "halationWeighed\(index)(\(position), halationValues[\(slot + 1)].zw)"
                : "texture\(index)(\(position))"
            if alpha == .opaque { color = "vec4(\(color).rgb, 1.0)" }
            isPremultiplied = alpha == .weight || premultiplied
        case .levels(let index, _, let alpha):
            (color, isPremultiplied) = ("texture\(index)(at)", alpha == .weight || premultiplied)
        }
        guard isPremultiplied != premultiplied else { return color }
        return "\(premultiplied ? "halationPremultiplied" : "halationStraight")(\(color))"
    }
}
