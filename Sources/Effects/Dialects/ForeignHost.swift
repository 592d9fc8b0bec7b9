import HalationCore

/// A program whose shaders Halation does not read, and the words that give them away.
struct ForeignHost {
    private let what: String
    /// A file needs all the words of one of these lists.
    private let signs: [[String]]

    /// The more particular come first.
    private static let all = [
        ForeignHost(what: "a Godot shader", signs: [["shader_type"]]),
        ForeignHost(what: "a Unity shader", signs: [["CGPROGRAM"], ["HLSLPROGRAM"]]),
        ForeignHost(what: "a ReShade effect", signs: [["ReShade"], ["technique", "PixelShader"]]),
        ForeignHost(what: "an OBS shader", signs: [["VertData"], ["technique", "pixel_shader"]]),
        ForeignHost(what: "a DaVinci Resolve DCTL", signs: [["__DEVICE__"]]),
        ForeignHost(what: "a Metal shader", signs: [["metal_stdlib"], ["namespace metal"]]),
        ForeignHost(what: "a Core Image kernel", signs: [["kernel vec4"]]),
        ForeignHost(what: "a WGSL shader", signs: [["@fragment"], ["@compute"]]),
        ForeignHost(
            what: "a RetroArch shader",
            signs: [["#pragma stage"], ["#pragma parameter"], ["defined(VERTEX)"]]),
        ForeignHost(what: "a TouchDesigner shader", signs: [["sTD2DInputs"], ["TDOutputSwizzle"]]),
        ForeignHost(what: "an HLSL shader", signs: [["float4", "SV_"], ["float4", "tex2D"]]),
        ForeignHost(
            what: "a fragment shader for OpenGL, with no ISF header",
            signs: [["void main("], ["void main ("]]),
    ]

    /// Why a file that cannot be read is no effect at all, if it was written for such a host.
    static func refusal(of file: SourceFile) -> HalationError? {
        guard file.text.utf8.count <= Limits.shaderBytes, !HookReader.recognises(file),
            !ShadertoyExport.recognises(file)
        else { return nil }
        let lexed = file.lexed
        let words = lexed.tokens.map(\.text)
        let entries =
            EffectFile.Kind.allCases.map { ["vec4", $0.rawValue, "("] } + [
                ["void", "mainImage", "("]
            ]
        guard !entries.contains(where: words.contains), ISFHeader.comment(opening: lexed) == nil,
            let host = all.first(where: { host in
                host.signs.contains {
                    $0.allSatisfy { file.text.utf8.firstRange(of: $0.utf8) != nil }
                }
            })
        else { return nil }
        return HalationError(
            .invalidShader,
            "it is \(host.what), which Halation does not read. Rewrite it as "
                + "`vec4 effect(vec2 uv)`, which reads the clip as `source(uv)`.",
            file: file.name)
    }
}
