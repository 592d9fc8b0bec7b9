import FoundationEssentials
import HalationCore
import HalationJSON

/// One use of an effect, with its settings.
public struct Effect: Hashable, Sendable {
    /// An effect's name, or the path of a shader or a `.cube` file.
    public var name: String
    /// The parameters that differ from their defaults.
    public var params: [String: Animated<ParameterValue>]
    /// An effect that is not enabled is skipped.
    public var enabled = true
    /// The masks that it acts within. With none, it acts everywhere.
    public var mask: [Mask] = []
    package var metadata: JSON?

    /// The effect of that name.
    public init(_ name: String, _ params: [String: Animated<ParameterValue>] = [:]) {
        self.name = name
        self.params = params
    }

    /// Reads `NAME[:KEY=VALUE,...]`. Text that names an existing file is taken whole.
    public init(parsing text: String, in folder: URL = .currentDirectory()) throws(HalationError) {
        let head = text.prefix { $0 != "=" }
        let isFile = URL(path: text, in: folder).exists
        guard !isFile, let colon = head.lastIndex(of: ":") else {
            guard isFile || head == text || text.contains("/") else {
                throw HalationError(
                    .syntax, "\(text.quoted) names no parameter. Write it as in \"blur:radius=4\".")
            }
            self.init(text.trimmed)
            return
        }
        self.init(text[..<colon].trimmed)
        for setting in text[colon...].dropFirst().split(separator: ",") {
            let sides = setting.split(separator: "=", maxSplits: 1).map(\.trimmed)
            guard sides.count == 2 else {
                throw HalationError(
                    .syntax,
                    "\(setting.trimmed.quoted) in \(text.quoted) is not KEY=VALUE. Write it as in "
                        + "\"blur:radius=4\", with \"/\" between a vector's numbers.")
            }
            guard params.updateValue(Animated(ParameterValue(sides[1])), forKey: sides[0]) == nil
            else {
                throw HalationError(.syntax, "\(text.quoted) sets \(sides[0].quoted) twice")
            }
        }
    }
}

/// How one clip gives way to the next. The two overlap, so the film gets shorter by `duration`.
public struct Transition: Hashable, Sendable {
    /// A transition's name, or the path of a shader.
    public var name: String
    /// How long the clips overlap.
    public var duration: Time
    /// The parameters that differ from their defaults.
    public var params: [String: Animated<ParameterValue>]
    package var metadata: JSON?

    /// The transition of that name.
    public init(
        _ name: String, duration: Time = 1, _ params: [String: Animated<ParameterValue>] = [:]
    ) {
        self.name = name
        self.duration = duration
        self.params = params
    }

    /// Reads `NAME[:KEY=VALUE,...]`, where `duration` is one of the keys.
    public init(parsing text: String, in folder: URL = .currentDirectory()) throws(HalationError) {
        let effect = try Effect(parsing: text, in: folder)
        self.init(effect.name, effect.params)
        guard let typed = params.removeValue(forKey: "duration")?.keyframes.first?.value else {
            return
        }
        guard let time = Time(typed.description) else {
            throw HalationError(.invalidValue, "\(typed.description.quoted) is not a duration")
        }
        duration = time
    }
}
