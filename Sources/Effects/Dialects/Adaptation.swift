import HalationCore

/// A shader that was written for another host, with code around it that makes it an effect.
///
/// That code reaches the built-in names as `host_uv`, `host_time` and so on, which leaves every
/// ordinary name to the shader. Its pictures are samplers, and start at the bottom left.
package struct Adaptation {
    var source = SourceText()
    var kind = EffectFile.Kind.effect
    /// The samplers through which it reads the clip, or the two clips of a transition.
    var inputs: [String]
    /// Those that the code does not declare.
    var parameters: [EffectParameter] = []
    var passes: [EffectPass] = []
    var summary: String?
    /// The ways to read a sampler at the pixel that is being drawn, with `_` for its name.
    var inPlaceReads: [String] = []

    package static let prefix = "host_"
    static let entry = "host_entry"

    /// Nil for a file in Halation's own language.
    static func of(
        _ source: SourceText, outline: Outline, vertex: SourceText?, name: String
    ) throws -> Adaptation? {
        if let header = try ISFHeader(opening: outline.tokens, name: name) {
            return try Adaptation(isf: header, source, outline: outline, vertex: vertex, name: name)
        }
        // A helper may have the same name, but does not hand its result out as this does.
        let isShadertoy = outline.functions.contains { function in
            function.name == "mainImage"
                && function.parameters.contains { $0.text.hasSuffix("out") }
        }
        return isShadertoy ? Adaptation(shadertoy: source, outline: outline, name: name) : nil
    }

    /// Adds code of the engine's own.
    mutating func add(_ code: String, to file: String) {
        source += SourceText(code, file: file, firstLine: nil)
    }
}
