import HalationCore
import HalationJSON

/// Corrections to a source's colour tags. What is nil stays as the source has it.
public struct SourceColor: Hashable, Sendable {
    /// The weights between YUV and RGB.
    public var matrix: YUVMatrix?
    /// Which code values are black and white.
    public var range: ColorRange?
    /// The colours of red, green and blue.
    public var primaries: Primaries?
    /// How light is encoded.
    public var transfer: Transfer?
    /// Whether the colours have been multiplied by their alpha.
    public var alpha: AlphaMode?
    /// The log curve and the gamut that it was shot in, in place of its transfer and primaries.
    public var camera: Camera?
    package var metadata: JSON?

    /// No corrections.
    public init() {}

    package func applied(to tags: ColorSpace) -> ColorSpace {
        var space = tags
        space.matrix = matrix ?? tags.matrix
        space.range = range ?? tags.range
        space.primaries = primaries ?? tags.primaries
        space.transfer = transfer ?? tags.transfer
        space.alpha = alpha ?? tags.alpha
        return space
    }
}
