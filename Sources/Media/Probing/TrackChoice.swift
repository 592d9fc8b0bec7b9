import CHalationLibav
import HalationCore

/// Which of a file's tracks play, unless a clip names another.
struct TrackChoice {
    let picture: MediaStream?
    /// All that libav has a decoder for, in the file's order.
    let sounds: [MediaStream]
    /// The sound tracks of the picture's programme, with or without a decoder.
    private let programme: [MediaStream]

    init(_ demuxer: Demuxer) {
        let tracks = demuxer.tracks
        let picture = Self.video(among: tracks.filter(\.isPicture))
        let all = tracks.filter(\.isSound)
        let own = demuxer.programmes.first { $0.contains(picture?.index ?? -1) }
        let others = Set(demuxer.programmes.joined()).subtracting(own ?? [])
        self.picture = picture
        sounds = all.filter(\.hasDecoder)
        programme = own == nil ? all : all.filter { !others.contains($0.index) }
    }

    /// The default picture and else the largest, but never a photograph that lies beside a video.
    private static func video(among pictures: [MediaStream]) -> MediaStream? {
        let most = pictures.compactMap(\.frameCount).max() ?? 0
        let longest = pictures.compactMap(\.promisedDuration).max() ?? 0
        func rank(_ stream: MediaStream) -> (Int, Int, Int, Int) {
            let isBrief =
                stream.frameCount.map { $0 < most / 8 }
                ?? stream.promisedDuration.map { $0 < longest / 2 } ?? false
            let area = Int(stream.parameters.width) * Int(stream.parameters.height)
            return (isBrief ? 0 : 1, stream.hasDecoder ? 1 : 0, stream.isDefault ? 1 : 0, area)
        }
        return pictures.max { rank($0) < rank($1) }
    }

    /// The default track, or the mono tracks from there on that make one sound, each with its
    /// part in that.
    var played: [(stream: MediaStream, routing: AudioInfo.Routing?)] {
        let own = programme.filter(\.hasDecoder)
        // A broadcast may announce a track that it never sends.
        guard
            let first = own.firstIndex(where: \.isDefault)
                ?? own.firstIndex(where: { $0.parameters.sample_rate > 0 }) ?? own.indices.first
        else { return [] }
        let monos = own[first...].prefix {
            $0.parameters.ch_layout.nb_channels == 1
                && $0.tag("language") == own[first].tag("language")
        }
        guard monos.count > 1 else { return [(own[first], nil)] }
        var speakers = monos.flatMap(\.parameters.ch_layout.speakers)
        if speakers.contains(.unlabelled) || Set(speakers).count < speakers.count {
            // Cameras and recorders write PCM. Mono tracks in other codecs are alternatives.
            guard monos.prefix(2).allSatisfy({ $0.codecName.hasPrefix("pcm_") }) else {
                return [(own[first], nil)]
            }
            speakers = [.left, .right]
        }
        return zip(monos, speakers.indices).map { stream, place in
            let channels = speakers.indices.map { $0 == place ? 0 : nil }
            return (stream, AudioInfo.Routing(speakers: speakers, channels: channels))
        }
    }

    /// What is left out when `played` is.
    var warnings: [HalationError] {
        let heard = played.map(\.stream.index)
        let unplayed = sounds.enumerated().filter { _, stream in
            !heard.contains(stream.index) && programme.contains { $0.index == stream.index }
        }
        let names = unplayed.map { "\($0) (\($1.summary))" }
        let choice = HalationError(
            .unplayedTrack,
            "its sound \(names.count == 1 ? "track" : "tracks") \(names.listed(with: "and")) "
                + "\(names.count == 1 ? "is" : "are") not played. A clip's \"audioTrack\" or "
                + "\"channels\" chooses, and so does --audio-track.")
        return programme.filter { !$0.hasDecoder }.map(\.undecodable)
            + (names.isEmpty ? [] : [choice])
    }
}

extension MediaStream {
    /// The warning for a sound track that gives no samples.
    var undecodable: HalationError {
        HalationError(
            .unsupportedMedia,
            "one of its sound tracks (\(summary)) cannot be decoded, and is left out")
    }

    /// How long it lasts, in the containers that know that rather than guess.
    var promisedDuration: Time? {
        owner.container == "mov" ? statedDuration : tag("DURATION").flatMap(Time.init)
    }

    fileprivate var frameCount: Int? {
        handle.pointee.nb_frames > 0 ? Int(handle.pointee.nb_frames) : nil
    }

    /// What tells a sound track from the others, such as `aac, fra, "Commentary"`.
    fileprivate var summary: String {
        var code = [CChar](repeating: 0, count: Int(AV_FOURCC_MAX_STRING_SIZE))
        av_fourcc_make_string(&code, parameters.codec_tag)
        let codec = parameters.codec_id == AV_CODEC_ID_NONE ? String(terminated: code) : codecName
        let language = tag("language").flatMap {
            $0 != "und" && $0.allSatisfy(\.isLetter) ? $0 : nil
        }
        return [codec, language, tag("title")?.quoted].compactMap(\.self).joined(separator: ", ")
    }
}
