import HalationCore

extension FilmNode {
    /// The timecode of its first frame, if its timeline gives one.
    func startTimecode() throws -> Timecode? {
        guard let text = timeline.output.timecode else { return nil }
        return try locating(file: fileName, place: "output.timecode") {
            guard text.lowercased() == "source" else { return try Timecode(typed: text, rate: fps) }
            guard let first = mainClips.first(where: { $0.media?.info.timeOfDay != nil }),
                let info = first.media?.info, let origin = info.timeOfDay
            else { throw HalationError(.invalidValue, "no main clip's source has a timecode") }
            let frame =
                ((origin + first.clock.time(ofFrame: 0)) * fps).rounded - first.frames.lowerBound
            return Timecode(frame: 0, rate: fps, isDropFrame: info.timecode?.isDropFrame == true)
                .moved(by: frame)
        }
    }
}
