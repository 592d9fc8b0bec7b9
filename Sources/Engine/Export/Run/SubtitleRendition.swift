import FoundationEssentials

/// A subtitle track of an HLS stream, by RFC 8216: one WebVTT file, and a playlist of that alone.
struct SubtitleRendition: Hashable, Sendable {
    static let group = "subtitles"

    let playlistName: String
    /// Those of its `EXT-X-MEDIA` tag, but for the address.
    let attributes: [String]

    /// Writes the files of a film's tracks into a folder. The film starts at `lead` on the stream's
    /// clock, which counts at 90 kHz.
    static func write(
        _ extras: FilmExtras, into folder: URL, lead: Time
    ) throws -> [SubtitleRendition] {
        let map = "X-TIMESTAMP-MAP=LOCAL:00:00:00.000,MPEGTS:\((lead * 90_000).rounded)"
        var names: Set<String> = []
        return try extras.subtitles.enumerated().map { index, track in
            let stem = "\(group)-\(index + 1)"
            let playlist = """
                #EXTM3U
                #EXT-X-VERSION:7
                #EXT-X-TARGETDURATION:\(extras.duration.roundedUp)
                #EXT-X-PLAYLIST-TYPE:VOD
                #EXTINF:\(extras.duration.seconds.formatted(places: 3)),
                \(stem).vtt
                #EXT-X-ENDLIST

                """
            for (ending, text) in [("vtt", track.webVTT(header: map)), ("m3u8", playlist)] {
                let url = folder.appending(path: "\(stem).\(ending)")
                try TextOutput(url, replaces: true).write(text)
            }
            let language = track.language.map { LanguageTag(code: $0).text }
            var name = quoted(track.title ?? language ?? "Subtitles")
            while !names.insert(name).inserted { name = "\(name.dropLast()) \(index + 1)\"" }
            let attributes = [
                "TYPE=SUBTITLES", "GROUP-ID=\(quoted(group))", "NAME=\(name)",
                language.map { "LANGUAGE=\(quoted($0))" }, "AUTOSELECT=YES",
            ]
            return SubtitleRendition(
                playlistName: "\(stem).m3u8", attributes: attributes.compactMap(\.self))
        }
    }

    /// A playlist's strings have no escapes, and can hold neither a quote nor a line break.
    private static func quoted(_ text: String) -> String {
        let scalars = text.unicodeScalars.map {
            $0 == "\"" ? "'" : $0.properties.generalCategory == .control ? " " : $0
        }
        return "\"\(String(String.UnicodeScalarView(scalars)))\""
    }
}
