/// What a title or a subtitle file shows in each of its clip's frames.
final class TextSource {
    private let track: TextTrack
    private var title: SourceFrame?

    init(_ clip: PlacedClip, in composition: Composition) throws {
        let (style, canvas) = (clip.clip.style, composition.textCanvas)
        let font = try Font(style.font, in: composition.timeline.baseFolder)
        if case .subtitles(let url) = clip.picture {
            track = try TextTrack(SubtitleFile(url), style: style, font: font, canvas: canvas)
        } else {
            track = try TextTrack(
                title: clip.clip.text ?? "", style: style, font: font, canvas: canvas)
        }
    }

    /// The picture in one of the film's frames, or nil where it shows nothing.
    func picture(of clip: PlacedClip, inFrame frame: Int) throws -> SourceFrame? {
        guard case .subtitles = clip.picture else {
            title = try title ?? track.frame(at: 0)
            return title
        }
        // A cue has no neighbour to be mistaken for, so it is timed by the frame's own start.
        let cutoff = clip.clock.cutoff(frame - clip.frames.lowerBound)
        return try track.frame(at: cutoff - clip.clock.tolerance)
    }
}
