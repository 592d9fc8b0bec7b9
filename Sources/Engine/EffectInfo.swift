import FoundationEssentials

/// What an effect's file says of it.
public struct EffectInfo: Hashable, Sendable {
    /// Which function an effect's file defines, and so what it can read.
    public struct Kind: Choice {
        /// The name of the GLSL function.
        public let name: String

        /// It changes each pixel by itself.
        public static let color = Kind(name: "color")
        /// It reads its picture anywhere.
        public static let effect = Kind(name: "effect")
        /// It mixes two clips.
        public static let transition = Kind(name: "transition")
        /// Every kind.
        public static let allCases = [color, effect, transition]
    }

    /// The name that it was looked up by.
    public let name: String
    /// Whether it changes single pixels, reads a whole picture or mixes two clips.
    public let kind: Kind
    /// What it does, in its file's own words.
    public let summary: String
    /// What a timeline can set in its `params`.
    public let parameters: [EffectParameter]
    /// Its file, or nil if it is built in.
    public let url: URL?
    private let isTable: Bool

    init(name: String, _ definition: EffectDefinition) {
        self.name = name
        kind = Kind(name: definition.file.kind.rawValue)
        summary = definition.file.summary
        parameters = definition.file.parameters
        url = definition.url
        isTable = definition.table != nil
    }

    /// Its GLSL, to start one's own from. A LUT has none.
    public func source() throws -> String? {
        guard let url else { return BuiltInShaders.source(of: name) }
        return isTable ? nil : try InputFile.text(at: url, limit: Limits.hookBytes)
    }
}
