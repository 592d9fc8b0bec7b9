/// What HDR10 says of a picture beside its tags: the display that it was graded on (SMPTE ST 2086)
/// and its light (CTA-861.3). All light is in nits.
package struct HDRMetadata: Hashable, Sendable {
    package struct Display: Hashable, Sendable {
        /// The CIE 1931 x and y of red, green, blue and white.
        package var chromaticities = Primaries.p3.chromaticities + [Primaries.d65]
        package var luminance = 0.0001...1_000.0

        /// The display that most HDR10 is graded on.
        package init() {}
    }

    package var display = Display()
    /// The brightest pixel, MaxCLL.
    package var peak = 1_000.0
    /// The brightest frame's average, MaxFALL, or 0 where that is not known.
    package var frameAverage = 0.0

    package init() {}
}

extension HDRMetadata: CustomStringConvertible {
    /// All of it, as a cache's keys name it.
    package var description: String {
        let points = display.chromaticities.map { [$0.x, $0.y] }
        return "\(points) \(display.luminance) \(peak) \(frameAverage)"
    }
}
