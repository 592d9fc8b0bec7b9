import HalationCore
import HalationEffects

/// The code of one stage: what its file is offered, the file, and a function that runs it.
struct StageText {
    let stage: Program.Stage
    let index: Int

    private var prefix: String { Program.prefix(ofStage: index) }
    /// What stands before each built-in name.
    private var hostPrefix: String { prefix + (file.isAdapted ? Adaptation.prefix : "") }
    private var file: EffectFile { stage.file }

    /// A transition mixes pictures, which is right only with their colours weighted by alpha.
    private var isPremultiplied: Bool { file.kind == .transition }

    func lines(apart: Bool) -> [String] {
        // glslang reports the second number of `#line` with each error, which tells the stage.
        parameters + builtIns + pictures + samplers
            + (file.discards ? ["bool \(prefix)halationDiscards;"] : [])
            + ["#line 1 \(index + 1)", file.code.text(prefix: prefix, apart: apart)]
            + ["#line \(Program.entryLine)", runner.joined(separator: " "), "#line 1 0"]
    }

    /// The lines of `halationSample` or `halationSampleLevels` that read this stage's samplers.
    func samplerCases(ofLevels: Bool) -> [String] {
        file.samplers.enumerated().compactMap { position, name in
            let color =
                ofLevels
                ? stage.levels[name]?.glsl(premultiplied: isPremultiplied) : color(of: name)
            return color.map { "if (index == \(number(ofSampler: position))) { return \($0); }" }
        }
    }

    private func number(ofSampler position: Int) -> Int { index << 8 | position }

    private func value(type: String, slot: Int, components: some StringProtocol) -> String {
        let value = "halationValues[\(stage.slot + slot)].\(components)"
        return "\(type)(\(type.hasPrefix("i") ? "round" : "")(\(value)))"
    }

    private var parameters: [String] {
        var slot = BuiltIn.slotCount
        return file.parameters.compactMap { parameter in
            defer { slot += parameter.initials.count }
            guard !parameter.isImage else { return nil }
            let (type, columns) = (parameter.elementType, parameter.columnCount)
            let components = "xyzw".prefix(parameter.componentCount)
            let elements = stride(from: slot, to: slot + parameter.initials.count, by: columns).map
            {
                guard columns > 1 else {
                    return value(type: type, slot: $0, components: components)
                }
                let vectors = ($0..<$0 + columns).map {
                    value(type: "vec\(columns)", slot: $0, components: components)
                }
                return "\(type)(\(vectors.joined(separator: ", ")))"
            }
            return "\(parameter.type) \(prefix)\(parameter.name) = "
                + "\(parameter.type)(\(elements.joined(separator: ", ")));"
        }
    }

    private var builtIns: [String] {
        let curve = stage.color.transfer.name.uppercased()
        var offered = [
            "uv": "vec2 \(hostPrefix)uv;",
            "gl_FragCoord": "vec4 \(hostPrefix)gl_FragCoord;",
            "hdr": "const bool \(prefix)hdr = \(stage.color.isFilmHDR);",
            "hdrInput": "const bool \(prefix)hdrInput = \(stage.color.isInputHDR);",
            "toLinear": "vec3 \(prefix)toLinear(vec3 c) { return halationFrom\(curve)(c); }",
            "fromLinear": "vec3 \(prefix)fromLinear(vec3 c) { return halationTo\(curve)(c); }",
            "inCube": "vec4 \(prefix)inCube(vec3 at) { return cube\(stage.table ?? 0)(at); }",
            "lookUp": "vec4 \(prefix)lookUp(int i) { return table\(stage.table ?? 0)(i); }",
        ]
        for item in BuiltIn.values {
            let value = value(type: item.type, slot: item.slot, components: item.components)
            offered[item.name] = "\(item.type) \(hostPrefix)\(item.name) = \(value);"
        }
        return file.builtIns.sorted().compactMap { offered[$0] }
    }

    /// The fused pictures that several places read. Each is worked out once, ahead of the rest:
    /// otherwise a chain's code would double with every such effect.
    private var shared: [(name: String, operand: Program.Operand)] {
        (file.reads[stage.function] ?? []).compactMap { read in
            guard let operand = stage.pictures[read.name], read.isInPlace,
                !read.isSingle || file.isAdapted
            else { return nil }
            if case .texture = operand { return nil }
            return (read.name, operand)
        }
    }

    private func held(_ name: String) -> String { "halationHeld\(index)x\(name)" }

    /// An expression for a picture's colour at `at`, if the stage reads it.
    private func color(of name: String) -> String? {
        shared.contains { $0.name == name }
            ? held(name) : stage.pictures[name]?.glsl(premultiplied: isPremultiplied)
    }

    private var pictures: [String] {
        let names = file.isAdapted ? [] : file.pictures.filter(file.builtIns.contains)
        return shared.map { "vec4 \(held($0.name));" }
            + names.map {
                "vec4 \(prefix)\($0)(vec2 at) { return \(color(of: $0) ?? "vec4(0.0)"); }"
            } + (names.contains("source") && file.frames.count > 1 ? neighbours : [])
    }

    /// `source` with an offset. One that lies outside the file's frames reads the nearest of them.
    private var neighbours: [String] {
        let reads = file.frames.map { offset in
            let color = color(of: EffectFile.name(ofFrame: offset)) ?? "vec4(0.0)"
            let test = offset < file.frames.upperBound ? "if (offset <= \(offset)) " : ""
            return "\(test)return \(color);"
        }
        return ["vec4 \(prefix)source(vec2 at, int offset) {"] + reads + ["}"]
    }

    private var samplers: [String] {
        file.samplers.enumerated().map { position, name in
            var size = value(type: "vec2", slot: 1, components: "xy")
            if case .texture(_, let slot, _) = stage.pictures[name] {
                size = "halationValues[\(slot + 1)].xy"
            }
            var levels = "vec4(0.0), vec4(1.0)"
            if case .levels(_, let slot, _) = stage.levels[name] {
                levels = "halationValues[\(slot)], halationValues[\(slot + 1)]"
            }
            let image = file.parameters.first { $0.name == name }?.image
            let wrap = EffectParameter.Image.Wrap.allCases.firstIndex { $0 == image?.wrap } ?? 0
            let own =
                image != nil || file.isAdapted ? name : EffectFile.samplerName(ofPicture: name)
            return "halation_sampler2D \(prefix)\(own) = halation_sampler2D("
                + "\(number(ofSampler: position)), \(size), \(wrap), "
                + "\(image?.isNearest == true), \(image?.isUpsideDown == true), "
                + "\(file.picksLevels(of: name)), \(levels));"
        }
    }

    private var runner: [String] {
        var lines = ["vec4 halationStage\(index)() { vec4 halationColor;"]
        lines += shared.map {
            "\(held($0.name)) = \($0.operand.glsl(premultiplied: isPremultiplied));"
        }
        if let pixel = stage.pixel { lines.append("vec4 halationGiven = \(pixel.glsl());") }
        let map = "halationValues[\(stage.slot)]"
        let position = "halationMap(halationPixel, \(map))"
        if file.takesDerivatives {
            // The next pixel is the one toward which `uv` grows.
            for (round, step) in ["1, 0", "0, 1", "0, 0"].enumerated() {
                lines.append("halationStartRound(\(round));")
                lines += run(
                    at: "halationMap(halationPixel + sign(\(map).xy) * vec2(\(step)), \(map))")
            }
        } else {
            lines += run(at: position)
        }
        if file.discards {
            lines.append("if (\(prefix)halationDiscards) halationColor = vec4(0.0);")
        }
        // A pass that always has a buffer keeps its numbers as they are.
        let isStored = file.passes.contains { $0.function == stage.function && $0.isAlwaysStored }
        let isWeighted = isPremultiplied && !isStored
        return lines + ["return \(isWeighted ? "halationUnweighted" : "")(halationColor); }"]
    }

    private func run(at position: String) -> [String] {
        let resolution = value(type: "vec2", slot: 1, components: "xy")
        let places = [
            ("uv", position), ("gl_FragCoord", "halationFragCoord(\(position) * \(resolution))"),
        ]
        var lines = places.filter { file.builtIns.contains($0.0) }.map {
            "\(hostPrefix)\($0) = \($1);"
        }
        if file.discards { lines.append("\(prefix)halationDiscards = false;") }
        let argument = stage.pixel == nil ? position : "halationGiven"
        return lines + [
            file.reset.text(prefix: prefix),
            "halationColor = \(prefix)\(stage.function)(\(argument));",
        ]
    }
}
