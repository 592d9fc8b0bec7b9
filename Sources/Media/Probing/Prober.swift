import CHalationLibav
import FoundationEssentials
import HalationCore

extension SourceInfo {
    /// Reads what a media file holds. Headers are often wrong or silent, so it decodes the first
    /// frame, and finds the rate and the end from the packets' own times.
    package init(probing url: URL) throws {
        self = try locating(file: url.displayPath) {
            guard !url.exists, let name = SequenceName(url) else {
                let file = try InputFile(url)
                return try PhotoFormat(of: file).map { try Photo(file, in: $0).info() }
                    ?? Prober(file).info()
            }
            return try SourceInfo(probing: ImageSequence(name))
        }
    }

    /// A sequence is taken to be like its first image.
    private init(probing images: ImageSequence) throws {
        self = try SourceInfo(probing: images[0])
        guard video != nil, video?.fps == nil else {
            throw HalationError(
                .unsupportedMedia,
                "numbered files must be still pictures, and \(images[0].lastPathComponent) is not")
        }
        container = "images"
        // Each image is turned upright by its own tag.
        if let first = video, PhotoFormat(of: try InputFile(images[0])) != nil {
            video?.format.size = first.size
            video?.orientation = .upright
        }
        (sequence, stamp) = (images, images.stamp)
        warnings += [images.warning].compactMap(\.self)
        pace(at: ImageSequence.usualRate)
    }
}

private struct Prober {
    let file: InputFile
    let stamp: FileStamp?
    let demuxer: Demuxer

    init(_ file: InputFile) throws {
        self.file = file
        stamp = FileStamp(of: file)
        demuxer = try Demuxer(file)
    }

    /// A sound track, and when its first sample plays.
    private typealias SoundStart = (stream: MediaStream, start: Time)

    func info() throws -> SourceInfo {
        var info = SourceInfo(container: demuxer.container)
        info.stamp = stamp
        info.recordingDate = demuxer.tag("creation_time")
        let tracks = TrackChoice(demuxer)
        if demuxer.container == "ogg", tracks.sounds.count == 1 {
            try OggPage.checkChain(in: file)
        }
        let sound = try readSound(of: tracks, into: &info)
        if let picture = tracks.picture {
            try readPicture(picture.index, sound: sound, into: &info)
        } else if let sound {
            info.origin = sound.start
            try readEnd(
                of: demuxer.select(sound.stream.index), start: sound.start, step: 0, into: &info)
        } else {
            throw HalationError(
                .unsupportedMedia, "it has no picture and no sound that can be decoded")
        }
        // Sound may go on for a moment past the picture, and is then left out.
        let slack = info.video?.fps.map { max(2 / $0, 1) } ?? 0.25
        if let duration = info.duration,
            let shortfall = try demuxer.shortfall(endingAt: duration + info.origin, slack: slack)
        {
            info.warnings.append(cutShort(at: duration, and: shortfall))
        }
        info.chapters = demuxer.chapters.map { Chapter(at: $0.at - info.origin, title: $0.title) }
        for stream in demuxer.streams where stream.parameters.codec_type == AVMEDIA_TYPE_SUBTITLE {
            if stream.isText {
                info.subtitles.textStreams.append(stream.index)
            } else {
                info.subtitles.otherCodecs.append(stream.codecName)
            }
        }
        info.timecode = info.video?.fps.flatMap(demuxer.timecode)
        info.timeOfDay = info.timecode?.time ?? demuxer.broadcastWaveTime
        return info
    }

    private func readSound(
        of tracks: TrackChoice, into info: inout SourceInfo
    ) throws -> SoundStart? {
        func describe(_ stream: MediaStream, routing: AudioInfo.Routing? = nil) -> AudioInfo {
            var track = AudioInfo(
                codec: stream.codecName, sampleRate: Int(stream.parameters.sample_rate),
                channels: Int(stream.parameters.ch_layout.nb_channels), streamIndex: stream.index)
            track.routing = routing
            return track
        }
        info.audioTracks = tracks.sounds.map { describe($0) }
        info.defaultSound = tracks.played.map(describe)
        info.soundWarnings = tracks.warnings
        defer {
            info.soundWarnings = info.soundWarnings.map { $0.located(file: file.url.displayPath) }
        }
        guard let index = info.defaultSound.first?.streamIndex else { return nil }
        info.defaultAudioTrack = tracks.sounds.firstIndex { $0.index == index } ?? 0
        let stream = try Demuxer(file).select(index)
        let decoder = try Decoder(stream, threads: 1)
        guard let first = try decoder.frame(nextPacket: stream.owner.read) else {
            if decoder.failureCount > 0 { info.soundWarnings.append(stream.undecodable) }
            return nil
        }
        return (stream, decoder.time(of: first) ?? 0)
    }

    private func readPicture(_ index: Int, sound: SoundStart?, into info: inout SourceInfo) throws {
        let stream = try demuxer.select(index)
        let stated = Size(
            width: Int(stream.parameters.width), height: Int(stream.parameters.height))
        if stated.shorterSide > 0 { try Limits.check(stated) }
        try checkBaseLayer(of: stream)
        let decoder = try Decoder(stream, threads: 1)
        var timing = StreamTiming(stream)
        guard let first = try decoder.frame(nextPacket: { try timing.read() }) else {
            throw HalationError(
                .unsupportedMedia, "none of its frames can be decoded as \(stream.codecName)")
        }
        var video = try VideoInfo(first, in: stream)
        if !demuxer.isImage {
            video.fps = try timing.rate(
                from: decoder.time(of: first) ?? 0, packetsPerFrame: decoder.weavesFields ? 2 : 1)
        }
        video.hasTimestamps = demuxer.hasTimestamps
        info.video = video
        guard let rate = video.fps else { return }
        let start = (demuxer.hasTimestamps ? decoder.time(of: first) : nil) ?? 0
        info.origin = .start(picture: start, sound: sound?.start)
        try readEnd(
            of: stream, start: start, step: 1 / rate / (decoder.weavesFields ? 2 : 1), into: &info)
        guard let sound, let pictureEnd = info.duration else { return }
        let soundEnd = try StreamTiming.end(
            ofSound: sound.stream, past: pictureEnd + info.origin, start: sound.start)
        info.duration = .end(picture: pictureEnd, sound: soundEnd.map { $0 - info.origin })
        info.pictureEnd = info.duration == pictureEnd ? nil : pictureEnd
    }

    /// Dolby Vision plays as its base layer. In some profiles that is in Dolby's own colour
    /// space, and would come out green and purple.
    private func checkBaseLayer(of stream: MediaStream) throws {
        guard let record: AVDOVIDecoderConfigurationRecord = stream.sideData(AV_PKT_DATA_DOVI_CONF)
        else { return }
        // Files in the older profiles may state no compatibility, and have it all the same.
        let isOwnSpace =
            record.dv_bl_signal_compatibility_id == 0
            && ![2, 4, 7, 8, 9].contains(record.dv_profile)
        guard isOwnSpace || record.bl_present_flag == 0 else { return }
        throw HalationError(
            .unsupportedMedia,
            "it is Dolby Vision profile \(record.dv_profile), with no base layer in SDR, HLG "
                + "or HDR10. Export it in one of those first.")
    }

    private func cutShort(at end: Time, and shortfall: String) -> HalationError {
        HalationError(
            .damagedMedia, "it is cut short: it ends at \(end.inWords), and \(shortfall)",
            file: file.url.displayPath)
    }

    private func readEnd(
        of stream: MediaStream, start: Time, step: Time, into info: inout SourceInfo
    ) throws {
        let end = try StreamTiming.end(of: stream, start: start, step: step)
        info.duration = max(end - info.origin, step, 0.001)
        if let promised = stream.promisedDuration, end < promised - max(step * 2, 0.25) {
            info.warnings.append(
                cutShort(at: end - info.origin, and: "should last \(promised.inWords)"))
        } else if demuxer.container == "ogg", demuxer.unreadableBytes > 0 {
            let message =
                "it goes on past \((end - info.origin).inWords) with another recording, which "
                + "cannot be read. Name the recordings one by one."
            info.warnings.append(HalationError(.damagedMedia, message, file: file.url.displayPath))
        }
    }
}
