import HalationCore

/// One of an effect's settings, as its shader declares it.
public struct EffectParameter: Hashable, Sendable {
    /// The uniform's name, which is the key that sets it in a timeline.
    public let name: String
    /// Its GLSL type, such as `float`, `vec3`, `float[4]` or `sampler2D`.
    public let type: String
    /// Its help text, from the comment after its declaration. It may be empty.
    public internal(set) var summary = ""
    /// The values that each of its numbers may take, or nil if the file sets no bounds.
    public internal(set) var range: ClosedRange<Double>?
    /// Whether it is a length in pixels of the timeline's own size.
    public internal(set) var isInPixels = false
    /// Whether it is a colour, which an editor offers a picker for.
    public internal(set) var isColor = false
    /// The words that it may be set to if it is a menu, and otherwise empty.
    public internal(set) var menu: [String] = []
    /// The number that the shader gets for each of those words.
    var menuValues: [Double] = []
    /// Its default, as a slot for each element of an array and each column of a matrix.
    package var initials = [SIMD4<Double>.zero]
    package var image: Image?
    package var control: Control?
    /// The hertz of the film's sound whose level it follows, unless it is set.
    package var band: ClosedRange<Double>?
    /// Whether it belongs to a pass that has code of its own, and not to the file's code.
    package var isOfPart = false

    /// What an editor offers for it, where its type does not say.
    package enum Control: String, Sendable {
        case curve, point, angle, audio, spectrum
    }

    /// What only an image parameter has.
    package struct Image: Hashable, Sendable {
        package enum Wrap: String, CaseIterable, Sendable {
            case clamp, `repeat`, mirror
        }

        /// What it shows unless it is set.
        package enum Content: Hashable, Sendable {
            /// A file in the effect's own folder, or none if the path is empty.
            case file(String)
            /// The effect's input or one of its passes.
            case picture(String)
            case table(Texels)
            case sound(SoundPicture)
            case curve
            case nothing
        }

        /// How the film's sound is drawn.
        package enum SoundPicture: Sendable {
            case frequencies, waveform, both
        }

        package var content = Content.file("")
        /// Whether it counts as unset while its own file is not there.
        var mayBeAbsent = false
        /// What lies beyond its edges.
        package var wrap = Wrap.clamp
        /// Whether it is a picture that is brought into the working colour space, and not data.
        package var isColor = false
        /// Whether `texture` reads smaller levels where the picture is shrunk.
        package var hasMipmaps = false
        /// Whether it has only its largest level, whatever a call asks for.
        var isFlat = false
        package var isNearest = false
        package var isUpsideDown = false
    }

    static let imageType = "sampler2D"

    static let componentCounts = [
        "float": 1, "int": 1, "bool": 1, "vec2": 2, "vec3": 3, "vec4": 4,
        "ivec2": 2, "ivec3": 3, "ivec4": 4, "mat2": 2, "mat3": 3, "mat4": 4,
    ]

    /// Its type, or that of its elements if it is an array.
    package var elementType: String { String(type.prefix { $0 != "[" }) }
    /// The numbers in each of its slots.
    package var componentCount: Int { Self.componentCounts[elementType] ?? 1 }
    /// The slots that one element takes.
    package var columnCount: Int { type.hasPrefix("mat") ? componentCount : 1 }

    package var initial: SIMD4<Double> {
        get { initials[0] }
        set { initials[0] = newValue }
    }

    /// Whether it is a `sampler2D`, which is set to a picture or to a curve.
    public var isImage: Bool { type == Self.imageType }

    /// Whether it takes whole steps, and so cannot lie between two keyframes' values.
    package var isDiscrete: Bool { elementType == "bool" || !menu.isEmpty }

    /// The value that it has unless it is set.
    public var defaultValue: ParameterValue {
        if type == "bool" { return ParameterValue(initial.x != 0) }
        switch image?.content {
        case .file(let path): return ParameterValue(path)
        case .picture("source"): return "@clip"
        case .curve: return ParameterValue(rows: [[0, 0], [1, 1]])
        case .some: return ""
        case nil: break
        }
        if let index = menuValues.firstIndex(of: initial.x) { return ParameterValue(menu[index]) }
        guard isColor, initials.count == 1 else {
            return ParameterValue(
                initials.flatMap { slot in (0..<componentCount).map { slot[$0] } })
        }
        let alpha = componentCount == 4 ? initial.w : 1
        return ParameterValue(
            Color(red: initial.x, green: initial.y, blue: initial.z, alpha: alpha))
    }

    /// The numbers that the shader gets for `value`, or why it cannot have that value.
    package func slots(of value: ParameterValue) throws(HalationError) -> [SIMD4<Double>] {
        guard let numbers = numbers(in: value), numbers.allSatisfy({ abs($0) < 1e30 }),
            !(type.hasPrefix("i") && numbers.contains { $0 != $0.rounded() })
        else {
            let message = "\(name) must be \(expectation), not \(value.description.quoted)."
            let hint = menu.isEmpty ? "" : value.description.suggestion(among: menu)
            throw HalationError(.invalidValue, message + hint)
        }
        if let range, !numbers.allSatisfy(range.contains) {
            throw HalationError(
                .invalidValue,
                "\(name) must be from \(range.lowerBound.formatted(upTo: 6)) to "
                    + "\(range.upperBound.formatted(upTo: 6)), not \(value)")
        }
        return stride(from: 0, to: numbers.count, by: componentCount).map {
            SIMD4((numbers[$0..<$0 + componentCount] + [0, 0, 0]).prefix(4))
        }
    }

    private var numberCount: Int { initials.count * componentCount }

    private func numbers(in value: ParameterValue) -> [Double]? {
        guard initials.count == 1 else {
            return value.numbers.flatMap { $0.count == numberCount ? $0 : nil }
        }
        // A menu's word may look like a number.
        if let index = menu.firstIndex(where: { ParameterValue($0) == value }) {
            return [menuValues[index]]
        }
        switch value.form {
        case .truth(let truth):
            return type == "bool" ? [truth ? 1 : 0] : nil
        case .word(let word) where componentCount >= 3 && !type.hasPrefix("i"):
            return Color(word).map { color in (0..<componentCount).map { color.components[$0] } }
        case .word(let word):
            return menu.firstIndex { $0.lowercased() == word.lowercased() }.map { [menuValues[$0]] }
        case .numbers(let numbers) where isDiscrete:
            let choices = (type == "bool" ? [0, 1] : menuValues).map { [$0] }
            return choices.contains(numbers) ? numbers : nil
        case .numbers(let numbers) where numbers.count == 3 && componentCount == 4 && isColor:
            return numbers + [1]
        case .numbers(let numbers) where numbers.count == 1:
            return Array(repeating: numbers[0], count: componentCount)
        case .numbers(let numbers):
            return numbers.count == componentCount ? numbers : nil
        case .rows, .video:
            return nil
        }
    }

    private var expectation: String {
        if type == "bool" { return "true or false" }
        if isColor, initials.count == 1 { return "a colour such as #ff6633" }
        if !menu.isEmpty { return "one of its choices" }
        let noun = type.hasPrefix("i") ? "whole number" : "number"
        return numberCount == 1 ? "a \(noun)" : "\(numberCount) \(noun)s"
    }
}
