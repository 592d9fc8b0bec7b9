import FoundationEssentials

/// One size of an HLS stream, as its master playlist describes it by RFC 8216.
struct Rung: Hashable, Sendable {
    private let folder: String
    private let attributes: [String]
    private let subtitles: [SubtitleRendition]

    /// Measures the segments that have been written at a path, and adds any subtitles there.
    init(_ plan: ExportPlan, in folder: URL, writtenAt path: String, lead: Time) throws {
        self.folder = folder.lastPathComponent
        let draft = URL(filePath: path)
        let lines = try InputFile.text(
            at: draft.appending(path: Muxer.playlistName), limit: 64 << 20
        )
        .split(separator: "\n")
        guard let picture = plan.picture, lines.last == "#EXT-X-ENDLIST" else {
            throw HalationError(.writeFailed, "its playlist is cut short", file: folder.displayPath)
        }
        subtitles = try SubtitleRendition.write(plan.extras, into: draft, lead: lead)
        let segments = try zip(lines, lines.dropFirst()).filter { $0.0.hasPrefix("#EXTINF:") }.map {
            let bytes = try InputFile(draft.appending(path: $1)).byteCount
            return SIMD2(Double(8 * bytes), max(Double($0.dropFirst(8).dropLast()) ?? 0, 0.001))
        }
        // A short last segment is mostly its key frame, and says nothing of the rate.
        let longest = segments.map(\.y).max() ?? 0
        let peak = segments.filter { $0.y >= longest / 2 }.map { $0.x / $0.y }.max() ?? 0
        let total = segments.reduce(.zero, +)
        let (request, average) = (plan.request, total.x / total.y)
        let codecs = NALSyntax(request.videoCodec, header: picture.header)?.codecName.map {
            "CODECS=\"\($0)\(request.audio == nil ? "" : ",mp4a.40.2")\""
        }
        attributes = [
            "BANDWIDTH=\(max(peak, average).rounded(.up).formatted(places: 0))",
            "AVERAGE-BANDWIDTH=\(average.formatted(places: 0))", codecs,
            "RESOLUTION=\(picture.format.size)",
            "FRAME-RATE=\(request.composition.fps.doubleValue.formatted(places: 3))",
            "VIDEO-RANGE=\(request.composition.timeline.output.color.name.uppercased())",
        ].compactMap(\.self)
    }

    private func address(of name: String) -> String {
        var address = URLComponents()
        address.path = "./\(folder)/\(name)"
        return address.percentEncodedPath
    }

    /// All sizes use the first one's subtitles. Each folder has them, so that it is whole alone.
    static func masterPlaylist(of rungs: [Rung]) -> String {
        let media = rungs.prefix(1).flatMap { rung in
            rung.subtitles.map {
                let address = "URI=\"\(rung.address(of: $0.playlistName))\""
                return "#EXT-X-MEDIA:\(($0.attributes + [address]).joined(separator: ","))"
            }
        }
        let group = media.isEmpty ? [] : ["SUBTITLES=\"\(SubtitleRendition.group)\""]
        let lines =
            media
            + rungs.flatMap { rung in
                [
                    "#EXT-X-STREAM-INF:\((rung.attributes + group).joined(separator: ","))",
                    rung.address(of: Muxer.playlistName),
                ]
            }
        return (["#EXTM3U", "#EXT-X-VERSION:7", "#EXT-X-INDEPENDENT-SEGMENTS"] + lines + [""])
            .joined(separator: "\n")
    }
}
