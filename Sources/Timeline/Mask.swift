import FoundationEssentials
import HalationCore
import HalationJSON

/// Where an effect acts, or a clip shows. It has one of `shape`, `points`, `color` and `matte`.
///
/// Positions are fractions of the upright, uncropped source, so a mask stays on its subject.
public struct Mask: Hashable, Sendable {
    /// A shape with a centre, a size and a rotation.
    public struct Shape: Choice {
        /// The word for it in a timeline, such as `ellipse`.
        public let name: String

        /// The ellipse that fills its size.
        public static let ellipse = Shape(name: "ellipse")
        /// The rectangle of its size.
        public static let rectangle = Shape(name: "rectangle")
        /// Every shape.
        public static let allCases = [ellipse, rectangle]
    }

    /// A picture that covers the source, and masks where it is white and opaque.
    public enum Matte: Hashable, Sendable {
        /// A still or a video. Without a time to start at, it keeps to the source's own times.
        case file(URL, in: Time? = nil)
        /// The layer with this `id`, whatever its opacity.
        case layer(String)
    }

    /// Its shape, if it is an ellipse or a rectangle.
    public var shape: Shape?
    /// The shape's centre.
    public var center = Animated(SIMD2(0.5, 0.5))
    /// The shape's width and height.
    public var size = Animated(SIMD2(0.5, 0.5))
    /// The shape's rotation, in degrees clockwise.
    public var rotation: Animated<Double> = 0
    /// The corners of a polygon.
    public var points: Animated<[SIMD2<Double>]>?
    /// The colour that it selects, as a chroma key does.
    public var color: Color?
    /// How far from `color` a colour may be, where black is 1 from white.
    public var tolerance: Animated<Double> = 0.15
    /// The picture whose white, opaque parts it selects.
    public var matte: Matte?
    /// How far beyond its edge it fades out, as a fraction of the source's shorter side.
    public var feather: Animated<Double> = 0
    /// Whether it selects all that is outside it instead.
    public var invert = false
    package var metadata: JSON?

    /// An empty mask. Set one of `shape`, `points`, `color` and `matte`.
    public init() {}
}
