import FoundationEssentials

/// A text in a timeline that may be a file's path.
struct FileName: Hashable {
    enum Role {
        case source, inputLut, effect, font
        /// A word that an effect's parameter is set to, which may be an image's path.
        case parameter
    }

    let text: String
    let role: Role

    /// The file that it leads to from `folder`. Nil means that it is only a name, such as that of
    /// a built-in effect, an installed font or a colour.
    func file(in folder: URL) -> URL? {
        if text.hasPrefix("/") { return URL(path: text, in: folder) }
        let endings = role == .effect ? URL.effectExtensions : []
        let names = [text].filter { $0.contains(".") } + endings.map { "\(text).\($0)" }
        return names.map { URL(path: $0, in: folder) }.first(where: \.exists)
    }
}

extension URL {
    /// In the order in which an effect's name is tried with them.
    static let effectExtensions = ["glsl", "fs", "frag", "cube"]
}

extension Timeline {
    /// Each of its names that may be a file's path, once.
    var fileNames: [FileName] {
        var names: [FileName] = []
        _ = rewritingFiles { name in
            names.append(name)
            return name.text
        }
        return names
    }

    /// The timeline with each such name replaced. `change` is asked once about each.
    func rewritingFiles(_ change: (FileName) -> String) -> Timeline {
        var (timeline, known) = (self, [FileName: String]())
        func rewritten(_ name: FileName) -> String {
            let result = known[name] ?? change(name)
            known[name] = result
            return result
        }
        timeline.clips = clips.map { $0.rewritingFiles(rewritten) }
        timeline.layers = layers.map { $0.rewritingFiles(rewritten) }
        timeline.output.effects = output.effects.map { $0.rewritingFiles(rewritten) }
        return timeline
    }
}

extension Clip {
    fileprivate func rewritingFiles(_ change: (FileName) -> String) -> Clip {
        func rewritten(_ url: URL, _ role: FileName.Role) -> URL {
            let old = url.path
            let new = change(FileName(text: old, role: role))
            return new == old ? url : URL(filePath: new, directoryHint: .notDirectory)
        }
        var clip = self
        clip.source = source.map { rewritten($0, .source) }
        clip.inputLut = inputLut.map { rewritten($0, .inputLut) }
        clip.style.font = style.font.map { change(FileName(text: $0, role: .font)) }
        clip.effects = effects.map { $0.rewritingFiles(change) }
        clip.transition = transition?.rewritingFiles(change)
        return clip
    }
}

extension Transition {
    /// The transition with the whole path of each file that it names in `folder`.
    package func withPaths(from folder: URL) -> Transition {
        rewritingFiles { $0.file(in: folder)?.path ?? $0.text }
    }

    fileprivate func rewritingFiles(_ change: (FileName) -> String) -> Transition {
        var transition = self
        let effect = Effect(name, params).rewritingFiles(change)
        (transition.name, transition.params) = (effect.name, effect.params)
        return transition
    }
}

extension Effect {
    /// The effect with the whole path of each file that it names in `folder`.
    package func withPaths(from folder: URL) -> Effect {
        rewritingFiles { $0.file(in: folder)?.path ?? $0.text }
    }

    fileprivate func rewritingFiles(_ change: (FileName) -> String) -> Effect {
        var effect = self
        effect.name = change(FileName(text: name, role: .effect))
        for (key, parameter) in params {
            for (index, keyframe) in parameter.keyframes.enumerated() {
                guard case .word(let word) = keyframe.value.form else { continue }
                effect.params[key]?.keyframes[index].value = ParameterValue(
                    change(FileName(text: word, role: .parameter)))
            }
        }
        return effect
    }
}
