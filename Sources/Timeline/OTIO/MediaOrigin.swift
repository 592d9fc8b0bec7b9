import HalationCore

/// What a clip's `in` counts from while it is as an edit gave it. Only its media can tell how far
/// that is from the source's time 0.
enum MediaOrigin: Hashable, Sendable {
    /// Midnight, if the source has a timecode that fits. The edit counted frames at this rate.
    case timecode(rate: Rational)
    /// The picture of this number, with this many to a second.
    case picture(Int, rate: Rational)
}
