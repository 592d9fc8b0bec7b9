import FoundationEssentials
import HalationCore
import HalationTimeline

extension PlacedClip.Content {
    /// Looks up what a clip plays.
    init(_ clip: Clip, at place: String, in parent: FilmComposer) throws {
        let kinds = [
            clip.source != nil, clip.timeline != nil, clip.color != nil, clip.text != nil,
            clip.adjustment,
        ]
        guard kinds.count(where: \.self) == 1 else {
            throw HalationError(
                .invalidValue,
                "a clip has exactly one of \"source\", \"color\", \"text\" and \"timeline\", "
                    + "or is an adjustment",
                place: place)
        }
        self.init()
        film = try parent.composer.film(of: clip, at: place, in: parent)
        if let url = clip.source, var info = parent.info(of: url) {
            info.pace(at: parent.shape.fps)
            media = MediaFile(url: url, info: info)
        }
        if film != nil, clip.inputLut != nil || clip.sourceColor != SourceColor() {
            // Its clips have been converted one by one before it is put together.
            let key = clip.inputLut != nil ? "inputLut" : "sourceColor"
            throw HalationError(
                .invalidValue, "a nested film has no \"\(key)\". Give it to the clips inside.",
                place: "\(place).\(key)")
        }
        sound = try sound(of: clip, at: place)
        try Self.checkTrackKeys(of: clip, at: place)
        try checkPictureKeys(of: clip, at: place)
        if clip.video, clip.burn { picture = try picture(of: clip, in: parent) }
    }

    private func checkPictureKeys(of clip: Clip, at place: String) throws {
        let (plain, isVideo) = (Clip(), media?.info.video?.fps != nil)
        let placing = [
            ("fit", clip.fit != plain.fit), ("scale", clip.scale != plain.scale),
            ("position", clip.position != plain.position),
            ("rotation", clip.rotation != plain.rotation),
            ("crop", clip.crop != plain.crop),
        ]
        let faults =
            placing.map {
                ($0, $1 && clip.adjustment, "an adjustment covers the frame. Give it a \"mask\".")
            } + [
                ("blend", clip.adjustment && clip.blend != .normal, "an adjustment has no blend"),
                ("stabilize", clip.stabilize != nil && !isVideo, "only a video can be stabilised"),
                (
                    "retime", clip.retime != plain.retime && !isVideo,
                    "only a video's frames can be blended"
                ),
                (
                    "inputLut", clip.inputLut != nil && clip.sourceColor.camera != nil,
                    "a clip has either this or a \"camera\", which do one job"
                ),
                (
                    "audioEffects", clip.audioEffects.contains { !$0.mask.isEmpty },
                    "a sound effect has no mask"
                ),
            ]
        guard let (key, _, message) = faults.first(where: \.1) else { return }
        throw HalationError(.invalidValue, message, place: "\(place).\(key)")
    }

    private static func checkTrackKeys(of clip: Clip, at place: String) throws {
        for (key, isSet) in [("burn", !clip.burn), ("language", clip.language != nil)]
        where isSet && clip.source?.isSubtitles != true {
            throw HalationError(
                .invalidValue, "only subtitles have \"\(key)\"", place: "\(place).\(key)")
        }
        if let code = clip.language,
            code.count != 3 || !code.allSatisfy({ ("a"..."z").contains($0) && $0.isASCII })
        {
            throw HalationError(
                .invalidValue,
                "this must be three letters of ISO 639-2, such as \"eng\" or \"fra\", "
                    + "not \(code.quoted)",
                place: "\(place).language")
        }
    }

    private func sound(of clip: Clip, at place: String) throws -> SoundNode? {
        let tracks =
            film?.sound.map { [SoundNode.mix($0)] }
            ?? media.map { media in media.info.audioTracks.map { .tracks(media, [$0]) } } ?? []
        if let track = clip.audioTrack, !tracks.indices.contains(track) {
            throw HalationError(
                .invalidValue,
                "there is no track \(track): the source has \(tracks.count), counted from 0",
                place: "\(place).audioTrack")
        }
        guard clip.audio else { return nil }
        if let channels = clip.channels {
            guard clip.audioTrack == nil else {
                throw HalationError(
                    .invalidValue,
                    "a clip has either \"audioTrack\" or \"channels\", which count across all "
                        + "tracks",
                    place: "\(place).channels")
            }
            return try SoundNode(channels: channels, of: media, place: "\(place).channels")
        }
        guard clip.audioTrack == nil, let media else {
            return tracks.dropFirst(clip.audioTrack ?? 0).first
        }
        return media.info.defaultSound.isEmpty ? nil : .tracks(media, media.info.defaultSound)
    }

    private func picture(of clip: Clip, in parent: FilmComposer) throws -> PictureNode? {
        if let film { return .film(film) }
        if clip.adjustment { return .adjustment }
        if let color = clip.color { return .color(color) }
        let content: PictureSource.Content
        var typography: PictureSource.Typography { .init(clip.style, in: parent.origin.folder) }
        if let text = clip.text {
            content = .title(text, typography)
        } else if let url = clip.source, url.isSubtitles {
            content = .subtitles(url, FileStamp(url), typography)
        } else if let media, let video = media.info.video {
            try locating(file: media.url.displayPath) {
                try clip.sourceColor.applied(to: video.format.color)
                    .checkIsKnown(
                        hasInputLut: clip.inputLut != nil || clip.sourceColor.camera != nil)
            }
            content = .media(media, video, clip.sourceColor)
        } else {
            return nil
        }
        return .source(parent.composer.source(content))
    }
}
