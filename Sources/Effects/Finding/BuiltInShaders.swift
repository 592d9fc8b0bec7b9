import HalationCore

/// The files under `Shaders/`, which are part of the binary.
package enum BuiltInShaders {
    private static let parsed = Memo<String, EffectFile>(capacity: embeddedFiles.count)

    static let names: [String] = names(in: "effects/") + names(in: "transitions/")
    /// Core Image's names.
    package static let aliases: [String] = names(in: "core-image/")

    /// The effects that can lower alpha.
    static let cuttingFiles = ["effects/chroma-key.glsl", "effects/test-chart.glsl"]

    static func effect(named name: String) throws -> EffectFile? {
        let own = (names + aliases).first { $0.lowercased() == name.lowercased() }
        return try ["effects/", "transitions/", "core-image/"].map { $0 + (own ?? "") }
            .first { embeddedFiles[$0 + ".glsl"] != nil }.map(file)
    }

    /// One of the steps that the engine puts around users' effects.
    package static func core(_ name: String) throws -> EffectFile {
        try file("core/" + name)
    }

    /// The text of a file that an `#include` names as `typed`.
    static func included(_ path: String, typed: String) throws -> String {
        guard let text = embeddedFiles[path] else {
            let hint = typed.suggestion(among: names(in: "include/").map { $0 + ".glsl" })
            throw invalidShader("the standard library has no \(typed.quoted).\(hint)")
        }
        return text
    }

    /// The file of the standard library that has a function, such as `<color.glsl>`.
    package static func library(defining function: String) -> String? {
        names(in: "include/").first {
            Outline(Lexer(text("include/" + $0), file: $0).tokens).functions.contains {
                $0.name == function
            }
        }.map { "<\($0).glsl>" }
    }

    /// The text of the built-in effect or transition of that name, to start one's own from.
    package static func source(of name: String) -> String? {
        embeddedFiles["effects/\(name).glsl"] ?? embeddedFiles["transitions/\(name).glsl"]
    }

    /// The text that a new shader of that kind starts with.
    package static func starter(_ kind: String) -> String? {
        embeddedFiles["starters/\(kind).glsl"]
    }

    /// The text of a shader, such as `core/host/prelude`.
    package static func text(_ path: String) -> String {
        guard let text = embeddedFiles[path + ".glsl"] else {
            preconditionFailure("Shaders/\(path).glsl is not embedded")
        }
        return text
    }

    private static func names(in folder: String) -> [String] {
        embeddedFiles.keys.filter { $0.hasPrefix(folder) }
            .map { String($0.dropFirst(folder.count).dropLast(".glsl".count)) }.sorted()
    }

    private static func file(_ path: String) throws -> EffectFile {
        try parsed.value(for: path) {
            try EffectFile(text: text(path), name: path + ".glsl", isCore: path.hasPrefix("core/"))
        }
    }
}
