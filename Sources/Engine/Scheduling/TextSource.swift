extension PictureSources {
    /// Hands over what a title or a subtitle file shows in some of the film's frames, or nil where
    /// it shows nothing.
    func playText(
        of clip: PlacedClip, frames: Range<Int>, to deliver: (SourceFrame?) throws -> Void
    ) throws {
        let (style, canvas) = (clip.clip.style, composition.textCanvas)
        let font = try Font(style.font, in: composition.timeline.baseFolder)
        guard case .subtitles(let url) = clip.picture else {
            let title = try log.timing(\.decode) {
                try TextTrack(title: clip.clip.text ?? "", style: style, font: font, canvas: canvas)
                    .frame(at: 0)
            }
            for _ in frames {
                try deliver(title)
            }
            return
        }
        let track = try log.timing(\.decode) {
            try TextTrack(SubtitleFile(url), style: style, font: font, canvas: canvas)
        }
        for frame in frames.moved(by: -clip.frames.lowerBound) {
            // A cue has no neighbour to be mistaken for, so it is timed by the frame's own start.
            let time = clip.clock.cutoff(frame) - clip.clock.tolerance
            try deliver(log.timing(\.decode) { try track.frame(at: time) })
        }
    }
}
