extension BuiltInShaders {
    /// The text of the built-in effect or transition of that name, to start one's own from.
    package static func source(of name: String) -> String? {
        embeddedFiles["effects/\(name).glsl"] ?? embeddedFiles["transitions/\(name).glsl"]
    }

    /// The text that a new shader of that kind starts with.
    package static func starter(_ kind: String) -> String? {
        embeddedFiles["starters/\(kind).glsl"]
    }
}
