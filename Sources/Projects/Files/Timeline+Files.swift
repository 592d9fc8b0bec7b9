import FoundationEssentials

/// What a name in a timeline stands for.
enum FileRole {
    case source, inputLut, effect, font
    /// A word that an effect's parameter is set to, which may be an image's path.
    case parameter

    var isAlwaysFile: Bool { self == .source || self == .inputLut }

    /// The file that a name in this role leads to from `folder`. Nil means that it is only a name,
    /// such as that of a built-in effect, an installed font or a colour.
    func file(named name: String, in folder: URL) -> URL? {
        if name.hasPrefix("/") { return URL(path: name, in: folder) }
        let endings = self == .effect ? ["", ".glsl", ".cube"] : [""]
        return endings.lazy.map { name + $0 }.filter { $0.contains(".") }
            .map { URL(path: $0, in: folder) }.first(where: \.exists)
            ?? (name.contains("/") ? URL(path: name, in: folder) : nil)
    }
}

extension Timeline {
    /// Replaces each name that may lead to a file. `change` is asked once about each.
    mutating func rewriteFiles(_ change: (String, FileRole) throws -> String) rethrows {
        var known: [FileRole: [String: String]] = [:]
        func rewritten(_ name: String, _ role: FileRole) throws -> String {
            let result = try known[role]?[name] ?? change(name, role)
            known[role, default: [:]][name] = result
            return result
        }
        for index in clips.indices {
            try clips[index].rewriteFiles(rewritten)
        }
        for index in layers.indices {
            try layers[index].rewriteFiles(rewritten)
        }
        output.effects = try output.effects.map { try $0.rewritingFiles(rewritten) }
    }
}

extension Clip {
    fileprivate mutating func rewriteFiles(_ change: (String, FileRole) throws -> String) rethrows {
        func rewritten(_ url: URL, _ role: FileRole) throws -> URL {
            let old = url.path
            let new = try change(old, role)
            return new == old ? url : URL(filePath: new, directoryHint: .notDirectory)
        }
        source = try source.map { try rewritten($0, .source) }
        inputLut = try inputLut.map { try rewritten($0, .inputLut) }
        style.font = try style.font.map { try change($0, .font) }
        effects = try effects.map { try $0.rewritingFiles(change) }
        guard let old = transition else { return }
        let new = try Effect(old.name, old.params).rewritingFiles(change)
        transition?.name = new.name
        transition?.params = new.params
    }
}

extension Effect {
    fileprivate func rewritingFiles(
        _ change: (String, FileRole) throws -> String
    ) rethrows -> Effect {
        var effect = self
        effect.name = try change(name, .effect)
        for (key, parameter) in params {
            for (index, keyframe) in parameter.keyframes.enumerated() {
                guard case .word(let word) = keyframe.value.form else { continue }
                effect.params[key]?.keyframes[index].value = ParameterValue(
                    try change(word, .parameter))
            }
        }
        return effect
    }
}
