import HalationCore

/// One frame of one source, which a frame of the film needs.
package struct SourceRequest: Sendable {
    /// What one reader can give.
    package struct Subject: Hashable, Sendable {
        package let source: PictureSource
        /// What text is drawn on.
        package let canvas: TextCanvas?
        /// How many times its own size a drawing is made.
        package var scale = 1.0
        /// The seconds over which a video's path is evened out, if its shake is to be found.
        package var smoothing: Time?
    }

    /// What the next frames are expected to ask of the same clip. It only ever saves time.
    package struct Outlook: Sendable {
        /// Tells this use of a source from the others in a frame, and stays from frame to frame.
        package var use = 0
        /// How far each asks on from the one before: back, if it is below 0.
        package var step: Rational
        /// Whether each step is exactly that, and not just on average.
        package var isSteady = true
        /// How many more frames there are, before the clip ends or starts again.
        package var framesLeft: Int
    }

    package let subject: Subject
    /// A video shows the last frame that starts before this, and subtitles what they have then.
    package let time: Time
    package let outlook: Outlook

    /// Whether two ask for the same picture.
    package func asksSame(as other: SourceRequest) -> Bool {
        time == other.time && subject == other.subject
    }
}
