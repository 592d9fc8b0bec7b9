/// A shader that was written for another host, with code around it that makes it an effect.
///
/// That code reaches the built-in names as `host_uv`, `host_time` and so on, which leaves every
/// ordinary name to the shader. Its pictures are samplers, and start at the bottom left.
package struct Adaptation {
    var code = Preprocessor.Output()
    var kind = EffectFile.Kind.effect
    /// The samplers through which it reads the clip, or the two clips of a transition.
    var inputs: [String]
    /// Those that the code does not declare.
    var parameters: [EffectParameter] = []
    var idleParameters: Set<String> = []
    var passes: [EffectPass] = []
    /// The ways to read a sampler at the pixel that is being drawn, with `_` for its name.
    var inPlaceReads: [String] = []

    package static let prefix = "host_"
    static let entry = "host_entry"
}
