import FoundationEssentials
import HalationCore

/// Gives the sum of some of a source's sound tracks, by sample from the source's time 0.
package final class AudioReader {
    private let tracks: [TrackReader]
    private let layout: ChannelLayout

    package init(_ url: URL, info: SourceInfo, tracks: [AudioInfo], layout: ChannelLayout) throws {
        self.layout = layout
        self.tracks = try tracks.map { try TrackReader(url, info: info, track: $0, layout: layout) }
    }

    /// A warning about the first damage since this was last asked, if there was any.
    package func takeWarning() -> HalationError? { tracks.compactMap { $0.takeWarning() }.first }

    /// Closes the file until more of it is needed, and keeps its place.
    package func closeFile() {
        for track in tracks { track.closeFile() }
    }

    /// Has the next read start with a seek and a fresh decoder, so that it gives the same samples
    /// whatever was read before. A lossy decoder's noise goes on through a seek.
    package func forget() {
        for track in tracks { track.forget() }
    }

    package func read(_ range: Range<Int>) throws -> Samples {
        var sum =
            try tracks.first?.read(range) ?? Samples(silence: range.count, channels: layout.count)
        for track in tracks.dropFirst() {
            sum.add(try track.read(range))
        }
        return sum
    }
}
