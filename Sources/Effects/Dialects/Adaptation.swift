import HalationCache

/// A shader that was written for another host, with code around it that makes it an effect.
///
/// That code reaches the built-in names as `host_uv`, `host_time` and so on, which leaves every
/// ordinary name to the shader. Its pictures are samplers.
package struct Adaptation {
    var code = Preprocessor.Output()
    var kind = EffectFile.Kind.effect
    /// The clip, or the two clips of a transition.
    var inputs: [String]
    /// Whether its code names its inputs and passes, or reaches them only through its images.
    var namesPictures = false
    var startsAtBottom = true
    var workgroup: Workgroup?
    var hooks: [Hook] = []
    /// Those that the code does not declare.
    var parameters: [EffectParameter] = []
    var idleParameters: Set<String> = []
    var passes: [EffectPass] = []
    /// The ways to read a sampler at the pixel that is being drawn, with `_` for its name.
    var inPlaceReads: [String] = []

    package static let prefix = "host_"
    static let entry = "host_entry"
}

extension Adaptation {
    /// The code as an effect of its own, which one of a file's passes runs. `whole` is the hash of
    /// that file, and `number` tells the part from its others.
    func part(named name: String, of whole: Digest, number: Int) throws -> EffectFile {
        let digest = Digest("\(whole)", "\(number)")
        let file = try EffectFile(reading: EffectSource(self), name: name, digest: digest)
        if let first = file.faults.first { throw first }
        return file
    }
}
