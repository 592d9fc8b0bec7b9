import FoundationEssentials

/// What an effect's file says of it.
public struct EffectInfo: Hashable, Sendable {
    /// The name that it was looked up by.
    public let name: String
    /// Its entry point: `color`, `effect` or `transition`.
    public let kind: String
    /// What it does.
    public let summary: String
    /// Its settings.
    public let parameters: [EffectParameter]
    /// Its file, or nil if it is built in.
    public let url: URL?
    private let isTable: Bool

    init(name: String, _ definition: EffectDefinition) {
        self.name = name
        kind = definition.file.kind.rawValue
        summary = definition.file.summary
        parameters = definition.file.parameters
        url = definition.url
        isTable = definition.table != nil
    }

    /// Its GLSL, to start one's own from. A LUT has none.
    public func source() throws -> String? {
        guard let url else { return BuiltInShaders.source(of: name) }
        return isTable ? nil : try InputFile.text(at: url, limit: Limits.shaderBytes)
    }
}
