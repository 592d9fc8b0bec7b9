import HalationCore
import HalationJSON

/// A value that is fixed, or that moves through keyframes as its clip plays.
public struct Animated<Value: Hashable & Sendable>: Hashable, Sendable {
    /// The keyframes, in order of time. Before the first and after the last, the value holds.
    public var keyframes: [Keyframe<Value>]

    /// A value that does not change.
    public init(_ value: Value) {
        keyframes = [Keyframe(at: 0, value: value)]
    }

    /// A value that moves through the keyframes.
    public init(keyframes: [Keyframe<Value>]) {
        self.keyframes = keyframes
    }
}

/// A value at a moment.
public struct Keyframe<Value: Hashable & Sendable>: Hashable, Sendable {
    /// The time from the clip's first frame.
    public var at: Time
    /// The value at that time.
    public var value: Value
    /// How the value is interpolated up to the next keyframe.
    public var ease: Ease
    package var metadata: JSON?

    /// A keyframe that leads to the next by `ease`.
    public init(at: Time, value: Value, ease: Ease = .linear) {
        self.at = at
        self.value = value
        self.ease = ease
    }
}

/// The easing curve by which a value goes from one keyframe to the next.
public struct Ease: Choice {
    /// The word for it in a timeline, such as `linear`.
    public let name: String

    /// At a steady pace.
    public static let linear = Ease(name: "linear")
    /// Starting and ending slowly, as GLSL's `smoothstep`.
    public static let smooth = Ease(name: "smooth")
    /// Not at all, until it jumps at the next keyframe.
    public static let hold = Ease(name: "hold")
    /// Every easing curve.
    public static let allCases = [linear, smooth, hold]

    /// The fraction of the way that has been covered after a fraction of the time.
    package func progress(after fraction: Double) -> Double {
        self == .hold ? 0 : self == .smooth ? fraction * fraction * (3 - 2 * fraction) : fraction
    }
}

extension Animated: ExpressibleByIntegerLiteral where Value: ExpressibleByIntegerLiteral {
    /// A value that does not change.
    public init(integerLiteral value: Value.IntegerLiteralType) {
        self.init(Value(integerLiteral: value))
    }
}

extension Animated: ExpressibleByFloatLiteral where Value: ExpressibleByFloatLiteral {
    /// A value that does not change.
    public init(floatLiteral value: Value.FloatLiteralType) {
        self.init(Value(floatLiteral: value))
    }
}

extension Animated: ExpressibleByBooleanLiteral where Value: ExpressibleByBooleanLiteral {
    /// A value that does not change.
    public init(booleanLiteral value: Value.BooleanLiteralType) {
        self.init(Value(booleanLiteral: value))
    }
}

extension Animated<ParameterValue>: ExpressibleByStringLiteral,
    ExpressibleByExtendedGraphemeClusterLiteral, ExpressibleByUnicodeScalarLiteral
{
    /// A value that does not change, as it is typed on the command line.
    public init(stringLiteral text: String) {
        self.init(ParameterValue(text))
    }
}
