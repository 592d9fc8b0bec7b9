import CHalationLibav
import FoundationEssentials
import HalationCore

/// One of a video's own tracks of text subtitles.
package struct EmbeddedSubtitles {
    package let language: String?
    package let title: String?
    /// The source times of each cue, and its text in the markup of ASS.
    package private(set) var cues: [(times: Range<Time>, markup: String)] = []

    /// Reads all of a source's tracks in one pass, up to a source time.
    package static func all(
        in url: URL, info: SourceInfo, until end: Time, group: ThreadGroup
    ) throws -> [Self] {
        try locating(file: url.displayPath) {
            let demuxer = try Demuxer(InputFile(url))
            var tracks: [Int: (codec: Codec, found: Self)] = [:]
            for stream in demuxer.streams {
                let isRead = info.subtitles.textStreams.contains(stream.index)
                stream.handle.pointee.discard = isRead ? AVDISCARD_DEFAULT : AVDISCARD_ALL
                guard isRead else { continue }
                let codec = try Codec(
                    avcodec_find_decoder(stream.parameters.codec_id), decoding: stream)
                try codec.open(orFailWith: .unsupportedMedia)
                tracks[stream.index] = (
                    codec, Self(language: stream.tag("language"), title: stream.tag("title"))
                )
            }
            // Tracks are interleaved within some seconds.
            while let packet = try demuxer.readAnyStream(),
                packet.time ?? 0 < end + info.origin + 60
            {
                try group.checkCancellation()
                let index = try demuxer.stream(of: packet).index
                guard let codec = tracks[index]?.codec, let time = packet.time,
                    let length = packet.duration
                else { continue }
                let start = time - info.origin
                tracks[index]?.found.cues += markups(in: packet, codec: codec).map {
                    (start..<start + length, $0)
                }
            }
            return tracks.sorted { $0.key < $1.key }.map(\.value.found)
        }
    }

    private static func markups(in packet: Packet, codec: Codec) -> [String] {
        var (subtitle, isDecoded) = (AVSubtitle(), Int32(0))
        defer { avsubtitle_free(&subtitle) }
        guard avcodec_decode_subtitle2(codec.handle, &subtitle, &isDecoded, packet.handle) >= 0
        else { return [] }
        // The text is the ninth field of an event.
        return (0..<Int(subtitle.num_rects)).compactMap {
            String(libav: subtitle.rects[$0]?.pointee.ass)
        }
        .compactMap {
            $0.split(separator: ",", maxSplits: 8, omittingEmptySubsequences: false).last
        }
        .map(String.init)
    }
}
