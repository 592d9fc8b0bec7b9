import FoundationEssentials
import HalationText

extension Composition {
    /// The subtitle tracks of an export of some of the film, counted from the start of that.
    func subtitleTracks(within span: Range<Time>, in group: ThreadGroup) throws -> [SubtitleTrack] {
        var known: [ObjectIdentifier: [SubtitleTrack]] = [:]
        return try (carriedSubtitles(in: group) + picture.subtitleTracks(known: &known)).map {
            $0.cut(to: span)
        }
    }

    /// The text subtitles of its only source, where its clips play them.
    private func carriedSubtitles(in group: ThreadGroup) throws -> [SubtitleTrack] {
        guard let source = onlySource, !source.info.subtitles.textStreams.isEmpty else { return [] }
        let end = picture.mainClips.map { $0.clock.cutoff($0.clock.period - 1) }.max() ?? 0
        return try EmbeddedSubtitles.all(
            in: source.url, info: source.info, until: end, group: group
        ).map { found in
            var track = SubtitleTrack(language: found.language, title: found.title)
            let cues = found.cues.compactMap {
                SubtitleTrack.Cue(times: $0.times, markup: $0.markup)
            }
            track.cues = picture.mainClips.flatMap { $0.playing(cues, at: fps) }
            return track
        }.filter { !$0.cues.isEmpty }
    }
}

extension FilmNode {
    /// Its subtitles that are not burnt in, and those of its films. Those of one language are one
    /// track, as far as they follow each other. A film that many clips play is gone through once.
    fileprivate func subtitleTracks(
        known: inout [ObjectIdentifier: [SubtitleTrack]]
    ) throws -> [SubtitleTrack] {
        if let tracks = known[ObjectIdentifier(self)] { return tracks }
        var tracks: [SubtitleTrack] = []
        for clip in clips where clip.clip.video {
            let own =
                try clip.film?.subtitleTracks(known: &known) ?? clip.subtitleTrack.map { [$0] }
            for var track in own ?? [] {
                track.cues = clip.playing(track.cues, at: fps)
                // A clip that plays no cue fits into any track of its language.
                let start = track.cues.first?.times.lowerBound ?? Time(seconds: .infinity)
                let earlier = tracks.firstIndex {
                    $0.language == track.language && $0.cues.last?.times.upperBound ?? 0 <= start
                }
                if let earlier { tracks[earlier].cues += track.cues } else { tracks.append(track) }
            }
        }
        known[ObjectIdentifier(self)] = tracks
        return tracks
    }
}

extension PlacedClip {
    fileprivate var subtitleTrack: SubtitleTrack? {
        get throws {
            guard !clip.burn, let url = clip.source else { return nil }
            var track = SubtitleTrack(language: clip.language)
            track.cues = try SubtitleFile(url).trackCues(in: clip.style)
            return track
        }
    }

    /// Those of its source's cues that it plays, at their times in its film.
    fileprivate func playing(_ cues: [SubtitleTrack.Cue], at fps: Rational) -> [SubtitleTrack.Cue] {
        cues.compactMap { cue in
            filmTimes(of: cue.times, at: fps).map { SubtitleTrack.Cue(times: $0, runs: cue.runs) }
        }
    }
}

extension SubtitleTrack {
    /// What shows within some of the film, counted from the start of that.
    fileprivate func cut(to span: Range<Time>) -> SubtitleTrack {
        var track = self
        track.cues = cues.filter { $0.times.overlaps(span) }.map { cue in
            let times = cue.times.clamped(to: span)
            return Cue(
                times: times.lowerBound - span.lowerBound..<times.upperBound - span.lowerBound,
                runs: cue.runs)
        }.sorted { $0.times.lowerBound < $1.times.lowerBound }
        return track
    }
}
