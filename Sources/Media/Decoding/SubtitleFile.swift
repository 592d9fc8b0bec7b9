import CHalationLibav
import FoundationEssentials
import HalationCore

/// An SRT, WebVTT or ASS file, as libav reads it: the cues of all three are in the markup of ASS.
package struct SubtitleFile: Sendable {
    package struct Cue: Sendable {
        /// In milliseconds.
        package let start: Int
        package let duration: Int
        /// The fields of an ASS event as Matroska has them, of which the ninth is the text.
        package let event: String

        package var markup: Substring {
            event.split(separator: ",", maxSplits: 8, omittingEmptySubsequences: false).last ?? ""
        }
    }

    /// All of an ASS file but its cues: styles and fonts. The other kinds have none.
    package let header: [UInt8]?
    package let cues: [Cue]

    private static let byteLimit = 64 << 20

    package init(_ url: URL) throws {
        (header, cues) = try locating(file: url.displayPath) {
            let file = try InputFile(url)
            guard file.byteCount <= Self.byteLimit else {
                throw HalationError(
                    .limitExceeded, "it is over the limit of \(Self.byteLimit >> 20) MiB")
            }
            return try SubtitleReader(file).read()
        }
    }
}

private struct SubtitleReader {
    private enum Kind: String {
        case srt = "SRT"
        case webvtt = "WebVTT"
        case ass = "ASS"
    }

    private let kind: Kind
    private let demuxer: Demuxer

    init(_ file: InputFile) throws {
        kind = ["srt": .srt, "vtt": .webvtt][file.url.pathExtension.lowercased()] ?? .ass
        let input = try FileInput(file)
        guard let format = av_find_input_format(kind.rawValue.lowercased()) else {
            throw HalationError(
                .unsupportedMedia, "this build of libav cannot read \(kind.rawValue)")
        }
        // Older versions of libav give up at WebVTT's STYLE and REGION blocks, which come first.
        if kind == .webvtt { Self.skipToCue(in: input) }
        demuxer = try Demuxer(input, as: format, called: kind.rawValue)
    }

    /// Goes on to the next line of times, if there is one. Only those lines may have an arrow.
    @discardableResult
    private static func skipToCue(in input: FileInput) -> Bool {
        let arrow = "-->".utf8.map { Int32($0) }
        var recent = [Int32](repeating: 0, count: arrow.count)
        var lineStart = avio_seek(input.handle, 0, SEEK_CUR)
        while recent != arrow, avio_feof(input.handle) == 0 {
            recent = recent.dropFirst() + [avio_r8(input.handle)]
            if recent.last == 0x0A || recent.last == 0x0D {
                lineStart = avio_seek(input.handle, 0, SEEK_CUR)
            }
        }
        avio_seek(input.handle, lineStart, SEEK_SET)
        return recent == arrow
    }

    func read() throws -> (header: [UInt8]?, cues: [SubtitleFile.Cue]) {
        let stream = try demuxer.select(0)
        let codec = try Codec(avcodec_find_decoder(stream.parameters.codec_id), decoding: stream)
        try codec.open(orFailWith: .unsupportedMedia)
        var cues: [SubtitleFile.Cue] = []
        while let packet = try demuxer.read() {
            cues += try decode(packet, with: codec)
        }
        // The demuxers read the whole file at once, and stop without a word at some damage.
        if Self.skipToCue(in: demuxer.input) {
            let place = cues.last.map { "after the cue at \(Time($0.start, 1_000).inWords)" }
            throw HalationError(
                .syntax,
                "it breaks off \(place ?? "in its first cue"), at bad times or stray bytes"
            )
        }
        guard kind == .ass || !cues.isEmpty else {
            let form = kind == .webvtt ? "WebVTT, which is always UTF-8" : kind.rawValue
            throw HalationError(.syntax, "it has no subtitles in the form of \(form)")
        }
        return (kind == .ass ? stream.parameters.header : nil, cues)
    }

    private func decode(_ packet: Packet, with codec: Codec) throws -> [SubtitleFile.Cue] {
        guard let start = packet.time, let duration = packet.duration else { return [] }
        // A few SRT files give places in the pixels of a DVD, which mean nothing on this canvas.
        av_packet_free_side_data(packet.handle)
        var (subtitle, isDecoded) = (AVSubtitle(), Int32(0))
        defer { avsubtitle_free(&subtitle) }
        guard avcodec_decode_subtitle2(codec.handle, &subtitle, &isDecoded, packet.handle) >= 0
        else {
            throw HalationError(
                .syntax, "the cue at \(start.inWords) is not UTF-8 text. Save the file as UTF-8.")
        }
        return (0..<Int(subtitle.num_rects)).compactMap { index in
            String(libav: subtitle.rects[index]?.pointee.ass).map {
                SubtitleFile.Cue(
                    start: (start * 1_000).rounded, duration: (duration * 1_000).rounded, event: $0)
            }
        }
    }
}
