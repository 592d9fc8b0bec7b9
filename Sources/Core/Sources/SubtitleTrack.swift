/// Subtitles that a player draws, and can turn off.
package struct SubtitleTrack: Hashable, Sendable {
    package struct Cue: Hashable, Sendable {
        package var times: Range<Time>
        package let runs: [Run]

        package init(times: Range<Time>, runs: [Run]) {
            (self.times, self.runs) = (times, runs)
        }
    }

    /// Some of a cue's text, in one look.
    package struct Run: Hashable, Sendable {
        package var text: String
        /// Which of `b`, `i` and `u` it has, for bold, italic and underlined.
        package let emphases: Set<String>

        package init(text: String, emphases: Set<String> = []) {
            (self.text, self.emphases) = (text, emphases)
        }
    }

    /// By ISO 639-2, such as `fra`.
    package var language: String?
    package var title: String?
    /// In order of their starts.
    package var cues: [Cue] = []

    package init(language: String?, title: String? = nil) {
        (self.language, self.title) = (language, title)
    }
}
