import CHalationLibav
import FoundationEssentials
import HalationCore

extension SourceInfo {
    /// Reads what a media file holds. Headers are often wrong or silent, so it decodes the first
    /// frame, and finds the rate and the end from the packets' own times.
    package init(probing url: URL) throws {
        self = try locating(file: url.displayPath) {
            guard !url.exists, let name = SequenceName(url) else {
                return try Prober(InputFile(url)).info()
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
        (sequence, stamp) = (images, images.stamp)
        warnings += [images.warning].compactMap(\.self)
        pace(at: ImageSequence.usualRate)
    }
}

private struct Prober {
    let file: InputFile
    let stamp: FileStamp?
    let demuxer: Demuxer

    /// Sound that starts up to this much before the picture is an encoder's lead-in.
    private static let leadIn: Time = 0.1

    init(_ file: InputFile) throws {
        self.file = file
        stamp = FileStamp(file.url)
        demuxer = try Demuxer(file)
    }

    func info() throws -> SourceInfo {
        guard !demuxer.isTiled else {
            throw HalationError(
                .unsupportedMedia, "it is a photograph in tiles. Save it as JPEG or PNG first.")
        }
        var info = SourceInfo(container: demuxer.container)
        info.stamp = stamp
        let sounds = demuxer.streams.filter {
            $0.isSound && avcodec_find_decoder($0.parameters.codec_id) != nil
        }
        info.audioTracks = sounds.map { stream in
            AudioInfo(
                codec: stream.codecName, sampleRate: Int(stream.parameters.sample_rate),
                channels: Int(stream.parameters.ch_layout.nb_channels), streamIndex: stream.index)
        }
        info.defaultAudioTrack = sounds.firstIndex(where: \.isDefault) ?? 0
        info.recordingDate = demuxer.tag("creation_time")
        let sound = sounds.isEmpty ? nil : sounds[info.defaultAudioTrack].index
        let soundStart = try sound.flatMap(start(ofSound:))
        if let picture = mainPicture {
            try readPicture(picture.index, soundStart: soundStart, into: &info)
        } else if let sound, let soundStart {
            info.origin = soundStart
            try readEnd(of: demuxer.select(sound), start: soundStart, step: 0, into: &info)
        } else {
            throw HalationError(
                .unsupportedMedia, "it has no picture and no sound that can be decoded")
        }
        info.timecode = info.video?.fps.flatMap(demuxer.timecode)
        info.timeOfDay = info.timecode?.time ?? demuxer.broadcastWaveTime
        return info
    }

    /// The picture that a player would choose: the default one, and else the largest.
    private var mainPicture: MediaStream? {
        func rank(_ stream: MediaStream) -> (Int, Int) {
            (stream.isDefault ? 1 : 0, Int(stream.parameters.width) * Int(stream.parameters.height))
        }
        return demuxer.streams.filter(\.isPicture).max { rank($0) < rank($1) }
    }

    private func start(ofSound index: Int) throws -> Time? {
        let stream = try Demuxer(file).select(index)
        let decoder = try Decoder(stream, threads: 1)
        return try decoder.frame(nextPacket: stream.owner.read).map { decoder.time(of: $0) ?? 0 }
    }

    private func readPicture(_ index: Int, soundStart: Time?, into info: inout SourceInfo) throws {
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
        video.fps = demuxer.isImage ? nil : try timing.rate()
        video.hasTimestamps = demuxer.hasTimestamps
        info.video = video
        guard let rate = video.fps else { return }
        let start = (demuxer.hasTimestamps ? decoder.time(of: first) : nil) ?? 0
        info.origin = soundStart.flatMap { $0 < start - Self.leadIn ? $0 : nil } ?? start
        try readEnd(of: stream, start: start, step: 1 / rate, into: &info)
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

    private func readEnd(
        of stream: MediaStream, start: Time, step: Time, into info: inout SourceInfo
    ) throws {
        let end = try StreamTiming.end(of: stream, start: start, step: step)
        info.duration = max(end - info.origin, step, 0.001)
        // Only these containers state a length that they know, rather than guess.
        let promised =
            demuxer.container == "mov"
            ? stream.statedDuration : stream.tag("DURATION").flatMap(Time.init)
        if let promised, end < promised - max(step * 2, 0.25) {
            let message =
                "it is cut short: it ends at \((end - info.origin).inWords), and should last "
                + "\(promised.inWords)"
            info.warnings.append(HalationError(.damagedMedia, message, file: file.url.displayPath))
        }
    }
}
