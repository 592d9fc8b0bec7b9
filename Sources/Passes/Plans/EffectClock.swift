/// What an effect may know of when, and how large, it is drawn.
package struct EffectClock: Sendable {
    /// Timeline seconds and frames into the clip.
    package var time: Double
    package var frame: Int
    /// Rendered pixels per timeline pixel.
    package var pixelScale: Double
    /// How far a transition has come, from 0 to 1.
    package var progress = 0.0
    /// The film's frame rate.
    package var frameRate: Double
    /// The seconds that the clip, the transition or the film lasts.
    package var duration = 0.0
    /// How often a pass has run before in this frame.
    var iteration = 0

    package init(time: Double = 0, frame: Int = 0, pixelScale: Double = 1, frameRate: Double = 30) {
        self.time = time
        self.frame = frame
        self.pixelScale = pixelScale
        self.frameRate = frameRate
    }
}
