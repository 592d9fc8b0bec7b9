import HalationCore
import HalationEffects

/// What glslang says of a program that it refuses, in lines that read `ERROR: FILE:LINE: message`.
struct CompilerLog: Error {
    let text: String

    private static let faultLimit = 50

    /// The words of GLSL that are most likely to be misspelt.
    private static let commonWords = """
        float int uint bool void vec2 vec3 vec4 ivec2 ivec3 ivec4 uvec2 uvec3 uvec4 mat2 mat3 mat4 \
        true false return abs sign floor ceil trunc round fract mod modf min max clamp mix step \
        smoothstep sin cos tan asin acos atan tanh radians degrees pow exp log exp2 log2 sqrt \
        inversesqrt length distance dot cross normalize reflect refract transpose inverse \
        determinant lessThan greaterThan equal any all isnan isinf dFdx dFdy fwidth texture \
        textureLod textureGrad textureOffset textureGather textureSize texelFetch
        """.split(separator: " ").map(String.init)

    /// What HLSL and C call things, where spelling would suggest nothing or the wrong word.
    private static let otherWords = [
        "lerp": "mix", "frac": "fract", "fmod": "mod", "atan2": "atan", "rsqrt": "inversesqrt",
        "ddx": "dFdx", "ddy": "dFdy", "tex2D": "texture", "float2": "vec2", "float3": "vec3",
        "float4": "vec4", "fabs": "abs",
    ]

    /// Its errors in the user's terms, for a program whose tokens were set apart.
    func faults(in program: Program) -> [ShaderFault] {
        var (own, inEntry) = ([ShaderFault](), [ShaderFault]())
        for line in text.split(separator: "\n")
        where line.hasPrefix("ERROR: ") && own.count < Self.faultLimit {
            guard !line.contains("compilation terminated"), !line.contains("compilation errors")
            else { continue }
            let plain = program.stages.indices.reduce(line.dropFirst("ERROR: ".count)) {
                $0.replacing(Program.prefix(ofStage: $1), with: "")
            }.replacing("halation_", with: "").replacing(
                EffectPass.previousPrefix, with: "previous ")
            let fields = plain.split(separator: ":", maxSplits: 2)
            guard fields.count == 3, let number = Int(fields[0]), let token = Int(fields[1]) else {
                inEntry.append(
                    ShaderFault(invalidShader(plain.trimmed).located(file: program.onlyFile?.name)))
                continue
            }
            let message = fields[2].trimmed.trimmingPrefix("'' :").trimmed.replacing(
                "' : ", with: "': ")
            let stage =
                program.stages.indices.contains(number - 1) ? program.stages[number - 1] : nil
            guard let stage,
                let place = stage.file.code.place(
                    onLine: token, named: Self.unknownName(in: message))
            else {
                inEntry.append(Self.faultInEntry(message, of: stage, in: program))
                continue
            }
            let advice = stage.file.advice(on: message).map { ". \($0)" } ?? ""
            let fault = ShaderFault(
                invalidShader(Self.withoutInnerTerms(message) + advice), at: place)
            // glslang takes an unknown name for a float, and goes on to complain of that.
            let isEcho = own.contains {
                ($0.error.file, $0.error.place) == (fault.error.file, fault.error.place)
            }
            if !isEcho || Self.unknownName(in: message) != nil, !own.contains(fault) {
                own.append(fault)
            }
        }
        // An error in the file shows again in the engine's code that follows it.
        return own.isEmpty ? Array(inEntry.prefix(1)) : own
    }

    private static func faultInEntry(
        _ message: String, of stage: Program.Stage?, in program: Program
    ) -> ShaderFault {
        guard let stage else {
            return ShaderFault(invalidShader(message).located(file: program.onlyFile?.name))
        }
        let signature = "vec4 \(stage.function)(\(stage.pixel == nil ? "vec2 uv" : "vec4 pixel"))"
        let hint =
            message.contains("syntax")
            ? "it ends too soon: a brace or a semicolon is missing"
            : "\(stage.function) must be declared as `\(signature)`"
        return ShaderFault(invalidShader(hint).located(file: stage.file.name))
    }

    /// A message with types as GLSL writes them.
    private static func withoutInnerTerms(_ message: String) -> String {
        var text = ["temp ", "highp ", "global ", "const "].reduce(message) {
            $0.replacing($1, with: "")
        }
        for count in 2...4 {
            for (element, letter) in [("float", ""), ("int", "i"), ("uint", "u"), ("bool", "b")] {
                text.replace(
                    "\(count)-component vector of \(element)", with: "\(letter)vec\(count)")
            }
            text.replace("\(count)X\(count) matrix of float", with: "mat\(count)")
        }
        return text.replacing("from ' ", with: "from '").replacing("to ' ", with: "to '").replacing(
            "type ' ", with: "type '")
    }

    fileprivate static func unknownName(in message: String) -> String? {
        let isUnknown = message.contains(": undeclared") || message.contains(": no matching")
        return isUnknown ? String(message.dropFirst().prefix { $0 != "'" }) : nil
    }

    fileprivate static func suggestion(for name: String, among own: [String]) -> String? {
        let names = own + commonWords
        guard !names.contains(name) else { return nil }
        let hint = (otherWords[name] ?? name).suggestion(among: names)
        return hint.isEmpty ? nil : hint.trimmed
    }
}

extension EffectFile {
    /// A hint, where one of glslang's messages is about a name that it does not know.
    fileprivate func advice(on message: String) -> String? {
        guard let name = CompilerLog.unknownName(in: message) else { return nil }
        if let library = BuiltInShaders.library(defining: name), !knownNames.contains(name) {
            return "Add #include \(library)."
        }
        if !isAdapted, inputs.contains(name) || passes.contains(where: { $0.name == name }) {
            let hasOffsets = name == "source" && frames != 0...0
            return
                "Read it as \(name)(uv)\(hasOffsets ? ", or with an int as source(uv, -1)" : "")."
        }
        return CompilerLog.suggestion(for: name, among: knownNames)
    }
}
