import HalationCache
import HalationCore

extension Adaptation {
    /// A file for mpv. Its own code only hands the picture on, and its hooks do the work.
    init(hooks reader: HookReader, of file: SourceFile) throws {
        self.init(inputs: ["source"], startsAtBottom: false)
        parameters = reader.parameters
        var preprocessor = Preprocessor(includer: Includer())
        code = try preprocessor.read(
            generated: "vec4 \(Self.entry)(vec2 host_at) { return vec4(0.0); }", in: file)
        let whole = Digest(file.text)
        for block in reader.shaders {
            try locating(at: block.place) {
                for stage in try block.stages {
                    guard hooks.count < Limits.effectPasses else {
                        throw HalationError(
                            .limitExceeded, "an effect has at most \(Limits.effectPasses) passes")
                    }
                    let part = try Adaptation(hook: block, at: stage, of: reader, in: file)
                        .part(named: file.name, of: whole, number: hooks.count)
                    hooks.append(try Hook(block, at: stage, file: part, tables: reader.tables))
                }
            }
        }
    }

    /// One hook's code. Each picture that it binds is an image, and what mpv tells it of sizes and
    /// offsets are parameters, which planning sets.
    private init(
        hook block: HookReader.Block, at stage: Hook.Stage, of reader: HookReader,
        in file: SourceFile
    ) throws {
        self.init(inputs: [], startsAtBottom: false, workgroup: try block.workgroup)
        var macros = reader.definitions + [BuiltInShaders.text("core/dialects/hook")]
        var offered =
            reader.parameters
            + ["input_size", "target_size", "tex_offset", "host_shift"]
            .map { EffectParameter(name: $0, type: "vec2") }
        for name in Set(block.names(after: "BIND").map { Hook.name(of: $0, at: stage) }).sorted() {
            guard name.isIdentifier else { throw invalidShader("\(name.quoted) is not a name") }
            let table = reader.tables[name]
            var image = EffectParameter(
                name: table == nil ? "host_raw_\(name)" : name, type: EffectParameter.imageType)
            image.image = table ?? EffectParameter.Image(content: .picture(name), isFlat: true)
            offered += [image, EffectParameter(name: Hook.offsetName(of: name), type: "vec2")]
            macros +=
                table == nil
                ? block.macros(binding: name, at: stage)
                : ["#define \(name)_tex(host_at) halationSharpest(\(name), host_at)"]
        }
        var preprocessor = Preprocessor(includer: Includer())
        let before = try preprocessor.read(generated: macros.joined(separator: "\n"), in: file)
        // Errors are to give the file's own lines.
        let text = String(repeating: "\n", count: block.bodyLine - 1) + block.body
        let own = try preprocessor.read(SourceFile(text: text, name: file.name))
        let mentioned = Set(own.tokens.map(\.text)).subtracting(Outline(own.tokens).globalNames)
        parameters = offered.filter { mentioned.contains($0.name) }
        parameters.append(EffectParameter(name: Hook.componentCountName, type: "int"))
        let clock = ["frame", "random"].filter(mentioned.contains).map { "HOST_\($0.uppercased())" }
        code = before
        code += try preprocessor.read(generated: clock.joined(separator: "\n"), in: file)
        code += own
        code += try preprocessor.read(
            generated: workgroup == nil ? "HOST_ENTRY" : "HOST_COMPUTE_ENTRY", in: file)
    }
}

extension Hook {
    /// The parameters that planning sets, beside those that mpv names.
    package static let shiftName = "host_shift"
    package static let componentCountName = "host_components"
    package static func offsetName(of picture: String) -> String { "host_off_\(picture)" }

    fileprivate init(
        _ block: HookReader.Block, at stage: Stage, file: EffectFile,
        tables: [String: EffectParameter.Image]
    ) throws {
        let sides = (block["OFFSET"] ?? ["0", "0"]).compactMap(Double.init)
        guard block.aligns || (sides.count == 2 && sides.allSatisfy { abs($0) < 1e6 }) else {
            throw invalidShader("an offset is two numbers, or ALIGN")
        }
        self.init(
            stage: stage, summary: block["DESC"]?.joined(separator: " ") ?? "its own code",
            file: file,
            needs: block.names(after: "BIND").filter { tables[$0] == nil }.map {
                Self.name(of: $0, at: stage)
            },
            target: Self.name(of: block["SAVE"]?.first ?? "HOOKED", at: stage),
            width: try block["WIDTH"].map(HookFormula.init),
            height: try block["HEIGHT"].map(HookFormula.init),
            condition: try block["WHEN"].map(HookFormula.init),
            offset: block.aligns ? nil : SIMD2(sides),
            componentCount: block["COMPONENTS"]?.first.flatMap { Int($0) })
    }
}

extension HookReader.Block {
    fileprivate var aligns: Bool { self["OFFSET"] == ["ALIGN"] }

    /// Those that it hooks. mpv has more, which only some of its settings pass through.
    fileprivate var stages: [Hook.Stage] {
        get throws {
            let names = names(after: "HOOK")
            let known = Hook.Stage.allCases.filter { stage in
                names.contains { $0 != "HOOKED" && Hook.name(of: $0, at: stage) == stage.rawValue }
            }
            guard known.isEmpty else { return known }
            throw invalidShader(
                "a shader must hook \(Hook.Stage.allCases.map(\.rawValue).listed(with: "or"))")
        }
    }

    fileprivate var workgroup: Workgroup? {
        get throws {
            guard let words = self["COMPUTE"] else { return nil }
            let numbers = words.compactMap { Int($0) }.filter((1...1_024).contains)
            let threads = numbers.suffix(2)
            guard numbers.count == words.count, [2, 4].contains(numbers.count),
                threads.reduce(1, *) <= 1_024
            else {
                throw invalidShader("COMPUTE takes a block's size, and then up to 1024 threads'")
            }
            return Workgroup(block: Size(SIMD2(numbers.prefix(2))), threads: Size(SIMD2(threads)))
        }
    }

    /// The macros through which its code reads a picture, under each of that one's names.
    fileprivate func macros(binding name: String, at stage: Hook.Stage) -> [String] {
        let raw = "host_raw_\(name)"
        let shift = aligns && name == stage.rawValue ? " + \(Hook.shiftName)" : ""
        var meanings = [
            "raw": raw, "size": "\(raw).size", "pt": "(1.0 / \(raw).size)", "mul": "1.0",
            "pos": "(host_uv\(shift))", "off": Hook.offsetName(of: name), "rot": "mat2(1.0)",
            "map(host_at)": "((vec2(host_at) + 0.5) / host_resolution\(shift))",
            "tex(host_at)": "halationSharpest(\(raw), host_at)",
            "texOff(host_at)":
                "halationSharpest(\(raw), host_uv\(shift) + vec2(host_at) / \(raw).size)",
        ]
        // A gather is four reads here, so code that can do without one is no slower for that.
        if !["_gather)", "_gather\n"].contains(where: body.contains) {
            meanings["gather(host_at, host_part)"] =
                "halation_textureGather(\(raw), host_at, host_part)"
        }
        let aliases = Set([name, "HOOKED", "MAINPRESUB"]).filter {
            Hook.name(of: $0, at: stage) == name
        }
        return aliases.flatMap { alias in meanings.map { "#define \(alias)_\($0) \($1)" } }
    }
}
