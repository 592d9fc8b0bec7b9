extension BuiltInShaders {
    /// The text of the built-in effect or transition of that name, to start one's own from.
    package static func source(of name: String) -> String? {
        embeddedFiles["effects/\(name).glsl"] ?? embeddedFiles["transitions/\(name).glsl"]
    }
}
