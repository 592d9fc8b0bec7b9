import FoundationEssentials
import HalationCore

// The one walk over all that a timeline names, its inline timelines included. It opens no file.
extension Timeline {
    /// Each of its references once, with the key path that first has it.
    package var references: [(reference: FileReference, place: String)] {
        var found: [(FileReference, String)] = []
        var walk = ReferenceWalk { reference, place in
            found.append((reference, place))
            return reference.text
        }
        _ = walk.rewriting(self, in: baseFolder, prefix: "")
        return found
    }

    /// The timeline with each reference's text replaced. `change` is asked once about each.
    package func rewritingReferences(_ change: (FileReference) -> String) -> Timeline {
        withoutActuallyEscaping(change) { change in
            var walk = ReferenceWalk { reference, _ in change(reference) }
            return walk.rewriting(self, in: baseFolder, prefix: "")
        }
    }
}

extension Effect {
    /// The effect with the whole path of each file that it names in `folder`.
    package func withPaths(from folder: URL) -> Effect {
        var walk = ReferenceWalk.resolving
        return walk.rewriting(self, in: folder, place: "")
    }
}

extension Transition {
    /// The transition with the whole path of each file that it names in `folder`.
    package func withPaths(from folder: URL) -> Transition {
        var walk = ReferenceWalk.resolving
        return walk.rewriting(self, in: folder, place: "")
    }
}

private struct ReferenceWalk {
    private let change: (FileReference, _ place: String) -> String
    private var known: [FileReference: String] = [:]

    init(_ change: @escaping (FileReference, String) -> String) {
        self.change = change
    }

    static var resolving: ReferenceWalk {
        ReferenceWalk { reference, _ in reference.file?.path ?? reference.text }
    }

    mutating func rewriting(_ timeline: Timeline, in parent: URL, prefix: String) -> Timeline {
        let folder = timeline.folder ?? parent
        var result = timeline
        for (key, list) in [("clips", \Timeline.clips), ("layers", \.layers)] {
            result[keyPath: list] = timeline[keyPath: list].enumerated().map {
                rewriting($1, in: folder, place: "\(prefix)\(key)[\($0)]")
            }
        }
        result.output.effects = rewriting(
            timeline.output.effects, in: folder, place: "\(prefix)output")
        return result
    }

    mutating func rewriting(_ effect: Effect, in folder: URL, place: String) -> Effect {
        var result = effect
        result.name = rewriting(effect.name, as: .effect, in: folder, place: place)
        result.mask = rewriting(effect.mask, in: folder, place: place)
        for (key, parameter) in effect.params.sorted(by: { $0.key < $1.key }) {
            for (index, keyframe) in parameter.keyframes.enumerated() {
                result.params[key]?.keyframes[index].value = rewriting(
                    keyframe.value, in: folder, place: "\(place).params.\(key)")
            }
        }
        return result
    }

    mutating func rewriting(_ transition: Transition, in folder: URL, place: String) -> Transition {
        var result = transition
        let effect = rewriting(Effect(transition.name, transition.params), in: folder, place: place)
        (result.name, result.params) = (effect.name, effect.params)
        return result
    }

    private mutating func rewriting(
        _ value: ParameterValue, in folder: URL, place: String
    ) -> ParameterValue {
        switch value.form {
        case .word(let word):
            ParameterValue(rewriting(word, as: .parameter, in: folder, place: place))
        case .video(let url, let start):
            ParameterValue(source: rewriting(url, as: .source, in: folder, place: place), in: start)
        default: value
        }
    }

    private mutating func rewriting(_ clip: Clip, in folder: URL, place: String) -> Clip {
        var result = clip
        result.source = clip.source.map {
            rewriting($0, as: .source, in: folder, place: "\(place).source")
        }
        result.timeline = clip.timeline.map {
            rewriting($0, in: folder, prefix: "\(place).timeline.")
        }
        result.inputLut = clip.inputLut.map {
            rewriting($0, as: .inputLut, in: folder, place: "\(place).inputLut")
        }
        result.style.font = clip.style.font.map {
            rewriting($0, as: .font, in: folder, place: "\(place).style.font")
        }
        result.effects = rewriting(clip.effects, in: folder, place: place)
        result.mask = rewriting(clip.mask, in: folder, place: place)
        result.transition = clip.transition.map {
            rewriting($0, in: folder, place: "\(place).transition")
        }
        return result
    }

    private mutating func rewriting(_ effects: [Effect], in folder: URL, place: String) -> [Effect]
    {
        effects.enumerated().map { rewriting($1, in: folder, place: "\(place).effects[\($0)]") }
    }

    private mutating func rewriting(_ masks: [Mask], in folder: URL, place: String) -> [Mask] {
        masks.map { mask in
            guard case .file(let url, let start) = mask.matte else { return mask }
            var result = mask
            result.matte = .file(
                rewriting(url, as: .source, in: folder, place: "\(place).mask"), in: start)
            return result
        }
    }

    private mutating func rewriting(
        _ url: URL, as role: FileReference.Role, in folder: URL, place: String
    ) -> URL {
        let reference = FileReference(text: url.path, role: role, folder: folder, stated: url)
        let path = rewriting(reference, place: place)
        return path == reference.text ? url : URL(filePath: path, directoryHint: .notDirectory)
    }

    private mutating func rewriting(
        _ text: String, as role: FileReference.Role, in folder: URL, place: String
    ) -> String {
        rewriting(FileReference(text: text, role: role, folder: folder), place: place)
    }

    private mutating func rewriting(_ reference: FileReference, place: String) -> String {
        let result = known[reference] ?? change(reference, place)
        known[reference] = result
        return result
    }
}
