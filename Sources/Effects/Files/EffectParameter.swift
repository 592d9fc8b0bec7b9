import HalationCore

/// One of an effect's settings, as its shader declares it.
public struct EffectParameter: Hashable, Sendable {
    /// The key that sets it.
    public let name: String
    /// Its GLSL type, such as `float`, `vec3` or `sampler2D`.
    public let type: String
    /// What it does.
    public internal(set) var summary = ""
    /// The values that each of its numbers may take.
    public internal(set) var range: ClosedRange<Double>?
    /// Whether it is a length in pixels of the timeline's own size.
    public internal(set) var isInPixels = false
    /// Whether it is a colour.
    public internal(set) var isColor = false
    /// The words that it may be, if it is a menu.
    public internal(set) var menu: [String] = []
    /// The number that the shader gets for each of those words.
    var menuValues: [Double] = []
    package var initial = SIMD4<Double>.zero
    package var image: Image?

    /// What only an image parameter has.
    package struct Image: Hashable, Sendable {
        package enum Wrap: String, CaseIterable, Sendable {
            case clamp, `repeat`, mirror
        }

        /// Its default, from the effect's own folder.
        var path = ""
        /// What lies beyond its edges.
        package var wrap = Wrap.clamp
        /// Whether it is a picture that is brought into the working colour space, and not data.
        package var isColor = false
        /// Whether `texture` reads smaller levels where the picture is shrunk.
        package var hasMipmaps = false
    }

    static let imageType = "sampler2D"

    static let componentCounts = [
        "float": 1, "int": 1, "bool": 1, "vec2": 2, "vec3": 3, "vec4": 4,
        "ivec2": 2, "ivec3": 3, "ivec4": 4,
    ]

    package var componentCount: Int { Self.componentCounts[type] ?? 1 }

    /// Whether it is set to the path of a still picture.
    public var isImage: Bool { type == Self.imageType }

    /// Whether it takes whole steps, and so cannot lie between two keyframes' values.
    package var isDiscrete: Bool { type == "bool" || !menu.isEmpty }

    /// The value that it has unless it is set.
    public var defaultValue: ParameterValue {
        if type == "bool" { return ParameterValue(initial.x != 0) }
        if let image { return ParameterValue(image.path) }
        if let index = menuValues.firstIndex(of: initial.x) { return ParameterValue(menu[index]) }
        guard isColor else { return ParameterValue((0..<componentCount).map { initial[$0] }) }
        let alpha = componentCount == 4 ? initial.w : 1
        return ParameterValue(
            Color(red: initial.x, green: initial.y, blue: initial.z, alpha: alpha))
    }

    /// The numbers that the shader gets for `value`, or why it cannot have that value.
    package func components(of value: ParameterValue) throws(HalationError) -> SIMD4<Double> {
        guard var numbers = numbers(in: value), numbers.allSatisfy({ abs($0) < 1e30 }),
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
        numbers += Array(repeating: 0, count: 4 - numbers.count)
        return SIMD4(numbers)
    }

    private func numbers(in value: ParameterValue) -> [Double]? {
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
        }
    }

    private var expectation: String {
        if type == "bool" { return "true or false" }
        if isColor { return "a colour such as #ff6633" }
        if !menu.isEmpty { return "one of its choices" }
        let noun = type.hasPrefix("i") ? "whole number" : "number"
        return componentCount == 1 ? "a \(noun)" : "\(componentCount) \(noun)s"
    }
}
