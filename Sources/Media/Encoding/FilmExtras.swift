import HalationCore

/// What a film's file holds beside its picture and its sound.
package struct FilmExtras: Sendable {
    package var tags: [String: String] = [:]
    /// In order of time.
    package var chapters: [Chapter] = []
    package var subtitles: [SubtitleTrack] = []
    package let duration: Time

    package init(duration: Time) {
        self.duration = duration
    }
}
