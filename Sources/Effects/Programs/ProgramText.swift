import HalationCore

extension Program {
    /// GLSL that defines `vec4 shade(vec2 pixelCenter)`, the colour of one pixel of the pass.
    ///
    /// A renderer follows it with `main` and with the bodies of `streamN()`, `textureN(position)`
    /// and `tableN(index)`. Effects come first, so that none can name what a renderer declares.
    package var glsl: String {
        var lines = ["#version 450", "#extension GL_EXT_control_flow_attributes : enable"]
        lines.append("#define HALATION_VALUE_COUNT \(valueCount)")
        lines.append(BuiltInShaders.text("core/host/prelude"))
        lines += signatures.map { $0 + ";" }
        for (index, stage) in stages.enumerated() {
            lines += StageText(stage: stage, index: index).lines
        }
        let color = fillsBuffer ? "halationPremultiplied(\(result.glsl))" : result.glsl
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
            + (0..<tableCount).map { "vec4 table\($0)(int index)" }
    }

    /// The line, past the end of any file, on which the call of a stage's function stands.
    static let entryLine = 9_000_000

    /// What stands before each global name of the stage at `index`.
    static func prefix(ofStage index: Int) -> String { "halation\(index)x" }
}

extension Program.Operand {
    /// An expression for the colour, in straight alpha. A texture is read at `at`.
    fileprivate var glsl: String {
        switch self {
        case .stage(let index):
            "halationStage\(index)()"
        case .stream(let index, let isPremultiplied):
            isPremultiplied ? "halationStraight(stream\(index)())" : "stream\(index)()"
        case .texture(let index, let slot):
            "halationStraight(texture\(index)(halationMap(at, halationValues[\(slot)])))"
        }
    }
}

/// The code of one stage: what its file is offered, the file, and a function that runs it.
private struct StageText {
    let stage: Program.Stage
    let index: Int

    private var prefix: String { Program.prefix(ofStage: index) }
    private var file: EffectFile { stage.file }

    var lines: [String] {
        // glslang reports the second number of `#line` with each error, which tells the file.
        parameters + builtIns + pictures
            + ["#line 1 \(index + 1)", file.code.text(prefix: prefix)] + runner + ["#line 1 0"]
    }

    private func value(_ name: String, type: String, slot: Int, components: Substring) -> String {
        let value = "halationValues[\(stage.slot + slot)].\(components)"
        return
            "\(type) \(prefix)\(name) = \(type)(\(type.hasPrefix("i") ? "round" : "")(\(value)));"
    }

    private var parameters: [String] {
        file.parameters.enumerated().map { index, parameter in
            value(
                parameter.name, type: parameter.type, slot: BuiltIn.slotCount + index,
                components: "xyzw".prefix(parameter.componentCount))
        }
    }

    private var builtIns: [String] {
        let curve = stage.transfer.name.uppercased()
        var offered = [
            "uv": "vec2 \(prefix)uv;",
            "hdr": "const bool \(prefix)hdr = \(stage.transfer != .sdr);",
            "toLinear": "vec3 \(prefix)toLinear(vec3 c) { return halationFrom\(curve)(c); }",
            "fromLinear": "vec3 \(prefix)fromLinear(vec3 c) { return halationTo\(curve)(c); }",
            "lookUp": "vec4 \(prefix)lookUp(int i) { return table\(stage.table ?? 0)(i); }",
        ]
        for item in BuiltIn.values {
            offered[item.name] = value(
                item.name, type: item.type, slot: item.slot, components: item.components[...])
        }
        return file.builtIns.sorted().compactMap { offered[$0] }
    }

    /// The fused pictures that several places read. Each is worked out once, ahead of the rest:
    /// otherwise a chain's code would double with every such effect.
    private var shared: [(name: String, operand: Program.Operand)] {
        (file.reads[stage.function] ?? []).compactMap { read in
            guard let operand = stage.pictures[read.name], read.isInPlace, !read.isSingle else {
                return nil
            }
            return (read.name, operand)
        }
    }

    private var pictures: [String] {
        let names = (file.inputs + file.passes.map(\.name)).filter(file.builtIns.contains)
        return shared.map { "vec4 halationHeld\(index)\($0.name);" }
            + names.map { name in
                let isShared = shared.contains { $0.name == name }
                let color = isShared ? "halationHeld\(index)\(name)" : stage.pictures[name]?.glsl
                return "vec4 \(prefix)\(name)(vec2 at) { return \(color ?? "vec4(0.0)"); }"
            }
    }

    private var runner: [String] {
        let position = "halationMap(halationPixel, halationValues[\(stage.slot)])"
        var lines = ["#line \(Program.entryLine)", "vec4 halationStage\(index)() {"]
        lines += shared.map { "halationHeld\(index)\($0.name) = \($0.operand.glsl);" }
        if file.builtIns.contains("uv") { lines.append("\(prefix)uv = \(position);") }
        lines.append(file.reset.text(prefix: prefix))
        lines.append("return \(prefix)\(stage.function)(\(stage.pixel?.glsl ?? position)); }")
        return [lines[0], lines.dropFirst().joined(separator: " ")]
    }
}
