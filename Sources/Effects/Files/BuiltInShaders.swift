import HalationCore

/// The files under `Shaders/`, which are part of the binary.
package enum BuiltInShaders {
    private static let folders = ["effects/", "transitions/"]
    private static let parsed = Memo<String, EffectFile>(capacity: embeddedFiles.count)

    static var names: [String] {
        embeddedFiles.keys.compactMap { path in
            folders.first(where: path.hasPrefix).map {
                String(path.dropFirst($0.count).dropLast(5))
            }
        }
    }

    static func effect(named name: String) throws -> EffectFile? {
        try folders.map { $0 + name }.first { embeddedFiles[$0 + ".glsl"] != nil }.map(file)
    }

    /// One of the steps that the engine puts around users' effects.
    static func core(_ name: String) throws -> EffectFile {
        try file("core/" + name)
    }

    /// The text of a shader, such as `core/prelude`.
    package static func text(_ path: String) -> String {
        guard let text = embeddedFiles[path + ".glsl"] else {
            preconditionFailure("Shaders/\(path).glsl is not embedded")
        }
        return text
    }

    private static func file(_ path: String) throws -> EffectFile {
        try parsed.value(for: path) {
            try EffectFile(text: text(path), name: path + ".glsl", isCore: path.hasPrefix("core/"))
        }
    }
}
