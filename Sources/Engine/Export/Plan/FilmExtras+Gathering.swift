import FoundationEssentials
import HalationText

extension FilmExtras {
    /// The tags, the timecode, the chapters and the subtitle tracks of an export. What its
    /// container has no place for gets a warning.
    init(for request: ExportRequest, warnings: WarningLog, group: ThreadGroup) throws {
        let (film, container) = (request.composition, request.container)
        let span =
            film.time(
                ofFrame: request.frames.lowerBound)..<film.time(ofFrame: request.frames.upperBound)
        self.init(duration: span.upperBound - span.lowerBound)
        (tags["title"], tags["creation_time"]) = (film.timeline.title, film.recordingDate)
        guard request.settings.shard == nil else { return }
        // Nobody looks for these in plain frames or in plain sound.
        let isFilm = request.videoCodec != nil && !container.audioCodecs.isEmpty
        func has(_ place: Bool, for part: String) throws -> Bool {
            guard !place, isFilm else { return place }
            try warnings.add(
                HalationError(
                    .leftOut, "a .\(container) file has no place for \(part), so there are none"))
            return false
        }
        if let start = film.timecode, try has(container.holdsTimecode, for: "timecodes") {
            tags["timecode"] = start.moved(by: request.frames.lowerBound).description
        }
        if case let all = film.chapters, !all.isEmpty,
            try has(container.holdsChapters, for: "chapters")
        {
            chapters = Self.chapters(all, within: span)
        }
        if let audio = request.audio, audio.layout.count > 2, [.pcm, .pcm24].contains(audio.codec) {
            _ = try has(![.mxf, .mkv].contains(container), for: "the labels of PCM's channels")
        }
        let source = film.onlySource
        if let codecs = source?.info.subtitles.otherCodecs, !codecs.isEmpty, isFilm {
            try warnings.add(
                HalationError(
                    .leftOut,
                    "its subtitles in \(Set(codecs).sorted().listed(with: "and")) are not text, and are left out",
                    file: source?.url.displayPath))
        }
        guard
            film.allClips.contains(where: { !$0.clip.burn })
                || source?.info.subtitles.textStreams.isEmpty == false,
            try has(container.holdsSubtitles, for: "subtitle tracks")
        else { return }
        subtitles = try (film.carriedSubtitles(in: group) + film.picture.subtitleTracks()).map {
            $0.cut(to: span)
        }
    }

    /// Players expect the first at the start, and no two at one time.
    private static func chapters(_ all: [Chapter], within span: Range<Time>) -> [Chapter] {
        let first = all.last { $0.at <= span.lowerBound } ?? Chapter(at: 0, title: "")
        let later = all.filter { $0.at > span.lowerBound && $0.at < span.upperBound }
        var result = [Chapter(at: 0, title: first.title)]
        for var chapter in later {
            chapter.at = Rational(((chapter.at - span.lowerBound) * 1_000).rounded, 1_000)
            if result.last?.at == chapter.at { result.removeLast() }
            result.append(chapter)
        }
        return result
    }
}

extension Composition {
    /// The file that all its main clips play, if there is one.
    fileprivate var onlySource: MediaFile? {
        let first = picture.mainClips.first?.media
        return picture.mainClips.allSatisfy { $0.media?.url == first?.url } ? first : nil
    }

    /// Its timeline's chapters, or else those of its only source, where its clips play them.
    fileprivate var chapters: [Chapter] {
        guard timeline.chapters.isEmpty,
            let own = onlySource?.info.chapters.sorted(by: { $0.at < $1.at })
        else {
            return timeline.chapters.sorted { $0.at < $1.at }
        }
        let ends = own.dropFirst().map(\.at) + [Limits.duration * 100]
        var (result, latest) = ([Chapter](), Int?.none)
        for clip in picture.mainClips {
            for (index, chapter) in own.enumerated()
            where index != latest && chapter.at < ends[index] {
                guard let times = clip.filmTimes(of: chapter.at..<ends[index], at: fps) else {
                    continue
                }
                result.append(Chapter(at: times.lowerBound, title: chapter.title))
                latest = index
            }
        }
        return result
    }

    /// The text subtitles of its only source, where its clips play them.
    fileprivate func carriedSubtitles(in group: ThreadGroup) throws -> [SubtitleTrack] {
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
    /// track, as far as they follow each other.
    fileprivate func subtitleTracks() throws -> [SubtitleTrack] {
        var tracks: [SubtitleTrack] = []
        for clip in clips where clip.clip.video {
            for var track in try clip.film?.subtitleTracks() ?? clip.subtitleTrack.map({ [$0] })
                ?? []
            {
                track.cues = clip.playing(track.cues, at: fps)
                let start = track.cues.first?.times.lowerBound ?? 0
                let earlier = tracks.firstIndex {
                    $0.language == track.language && $0.cues.last?.times.upperBound ?? 0 <= start
                }
                if let earlier { tracks[earlier].cues += track.cues } else { tracks.append(track) }
            }
        }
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
