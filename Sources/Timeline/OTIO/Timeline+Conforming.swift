import FoundationEssentials
import HalationCore

extension Timeline {
    /// The timeline with the times that came from an edit counted from each source's time 0.
    ///
    /// `probe` is asked once about each source that this concerns. One that it knows nothing of
    /// keeps its times, with a warning.
    package func conformed(to probe: (URL) -> SourceInfo?) throws -> Timeline {
        var (result, losses) = (self, OTIOLosses())
        let sources = Memo<URL, SourceInfo?>(capacity: .max)
        for (key, list) in [("clips", \Timeline.clips), ("layers", \.layers)] {
            for (index, clip) in self[keyPath: list].enumerated()
            where clip.origin != nil || clip.timecodes != Clip.Timecodes() || clip.timeline != nil {
                var clip = clip
                clip.timeline = try clip.timeline?.conformed(to: probe)
                let source = clip.source.flatMap { url in sources.value(for: url) { probe(url) } }
                if clip.origin == nil {
                    // Media that is not at hand keeps its timecodes for when it is.
                    let isMedia = clip.source.map { !$0.isTimeline && !$0.isSubtitles } ?? false
                    try locating(file: fileName) {
                        guard source != nil || !isMedia else { return }
                        try clip.resolveTimecodes(
                            in: source, fps: output.fps, place: "\(key)[\(index)]")
                    }
                } else if let url = clip.source, let source {
                    try locating(file: fileName, place: "\(key)[\(index)].in") {
                        try clip.conform(to: source, at: url, fps: output.fps)
                    }
                } else if let url = clip.source {
                    losses.add(
                        .unreadableFile,
                        "media that cannot be read is taken to start at 0, whatever its timecode "
                            + "or its first picture", name: url.lastPathComponent,
                        place: "\(key)[\(index)]")
                }
                result[keyPath: list][index] = clip
            }
        }
        result.warnings += losses.warnings.map { $0.located(file: fileName) }
        return result
    }
}

extension Clip {
    private static let day: Time = 86_400

    fileprivate mutating func conform(to source: SourceInfo, at url: URL, fps: Rational?) throws {
        switch exchange(&origin, with: nil) {
        case .timecode(let rate):
            self.in = try start(in: source, at: url, countedAt: rate)
        case .picture(let number, let rate):
            guard let first = source.sequence.flatMap({ ImageNumbering(of: $0, at: url) })?.first
            else { return }
            let index = self.in * rate + Rational(number - first)
            guard index >= 0 else {
                throw HalationError(
                    .unreadableFile,
                    "the clip starts at picture \(first + index.rounded) of \(url.displayPath), "
                        + "and the first that is there is \(first)")
            }
            // Pictures follow the film's rate, which may have been changed since.
            let fps = fps ?? rate
            (self.in, speed) = (index / fps, speed * rate / fps)
        case nil:
            break
        }
    }

    private func start(in source: SourceInfo, at url: URL, countedAt rate: Rational) throws -> Time
    {
        guard let origin = source.timeOfDay, let end = source.duration, origin > 0 else {
            return self.in
        }
        // An EDL does not state its rate, and its labels are the same at 24 and at 23.976.
        let own = source.timecode?.rate ?? rate
        let time = own.rounded == rate.rounded ? self.in * rate / own : self.in
        // Sound may start up to half a frame early, and a recording may run past midnight.
        let slack = min(1 / rate, 1) / 2
        let starts = [time - origin, time + (source.timecode?.dayLength ?? Self.day) - origin]
        if let start = starts.first(where: { $0 >= -slack && $0 < end }) { return max(start, 0) }
        guard self.in >= end else { return self.in }
        func label(_ time: Time) -> Timecode {
            Timecode(
                frame: (time * own).rounded, rate: own,
                isDropFrame: source.timecode?.isDropFrame ?? false)
        }
        throw HalationError(
            .invalidValue,
            "the clip starts at \(label(time)), and \(url.displayPath) runs from \(label(origin)) "
                + "to \(label(origin + end)). If the edit was an EDL, convert it at its own rate.")
    }
}
