import HalationCore
import HalationEffects

/// What an effect is given of other frames.
package struct FrameHistory: Sendable {
    /// The effect's input in one frame, premultiplied, and in linear light if it asks for that.
    package struct Input: Sendable {
        package let buffer: any PassBuffer
        package let isOpaque: Bool

        package init(_ buffer: any PassBuffer, isOpaque: Bool) {
            (self.buffer, self.isOpaque) = (buffer, isOpaque)
        }
    }

    /// By their offsets. There are none if the effect is given its input as any other is.
    package var inputs: [Int: Input] = [:]
    /// What the frame before left in the passes with feedback, by their names.
    package var previous: [String: any PassBuffer] = [:]
    /// What this frame leaves in them, if that has been drawn already.
    package var current: [String: any PassBuffer] = [:]

    package init() {}
}
