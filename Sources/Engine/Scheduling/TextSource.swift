extension PictureSources {
    /// Hands over what a title or a subtitle file shows in some of the film's frames, or nil where
    /// it shows nothing.
    func playText(
        of clip: PlacedClip, frames: Range<Int>, to deliver: (SourceFrame?) throws -> Void
    ) throws {
        throw HalationError(
            .invalidValue, "titles and subtitles cannot be drawn", place: clip.place)
    }
}
