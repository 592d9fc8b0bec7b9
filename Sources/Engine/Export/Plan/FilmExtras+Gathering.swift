import FoundationEssentials

extension FilmExtras {
    /// The tags, the timecode, the chapters and the subtitle tracks of an export. What its
    /// container has no place for gets a warning.
    init(for request: ExportRequest, warnings: WarningLog, group: ThreadGroup) throws {
        let (film, container) = (request.composition, request.container)
        let start = film.time(ofFrame: request.frames.lowerBound)
        let span = start..<film.time(ofFrame: request.frames.upperBound)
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
        if let timecode = film.timecode, try has(container.holdsTimecode, for: "timecodes") {
            tags["timecode"] = timecode.moved(by: request.frames.lowerBound).description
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
            let names = Set(codecs).sorted().listed(with: "and")
            try warnings.add(
                HalationError(
                    .leftOut, "its subtitles in \(names) are not text, and are left out",
                    file: source?.url.displayPath))
        }
        guard
            film.allClips.contains(where: { !$0.clip.burn })
                || source?.info.subtitles.textStreams.isEmpty == false,
            try has(container.holdsSubtitles, for: "subtitle tracks")
        else { return }
        subtitles = try film.subtitleTracks(within: span, in: group)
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
    var onlySource: MediaFile? {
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
}
