import FoundationEssentials
import HalationCore
import HalationTimeline

/// A media file, as it was probed.
package struct MediaFile: Hashable, Sendable {
    package let url: URL
    package let info: SourceInfo

    package init(url: URL, info: SourceInfo) {
        self.url = url
        self.info = info
    }
}

/// All that decides which frames a reader gives. Equal ones give equal frames, also in different
/// compositions, so an edit to anything else leaves a reader open.
package final class PictureSource: Hashable, Sendable {
    package enum Content: Hashable, Sendable {
        case media(MediaFile, VideoInfo, SourceColor)
        case title(String, Typography)
        case subtitles(URL, FileStamp?, Typography)
    }

    /// How text looks.
    package struct Typography: Hashable, Sendable {
        package let style: TextStyle
        /// Where the style's font is looked for, and the state of its file there.
        package let folder: URL
        private let font: FileStamp?

        init(_ style: TextStyle, in folder: URL) {
            self.style = style
            self.folder = folder
            font = style.font.flatMap { FileStamp(URL(path: $0, in: folder)) }
        }
    }

    package let content: Content
    /// Every frame hashes its sources, so this is worked out once.
    private let hashed: Int

    init(_ content: Content) {
        self.content = content
        hashed = content.hashValue
    }

    /// The picture of a video or a still.
    package var video: VideoInfo? {
        if case .media(_, let video, _) = content { video } else { nil }
    }

    package var typography: Typography? {
        switch content {
        case .media: nil
        case .title(_, let typography), .subtitles(_, _, let typography): typography
        }
    }

    /// Whether it shows the same at all times.
    package var isStill: Bool {
        switch content {
        case .media(_, let video, _): video.fps == nil
        case .title: true
        case .subtitles: false
        }
    }

    /// The shape of a media file's first frame. Later ones may have another.
    package var expectedShape: SourceShape? {
        video.map { corrected(SourceShape(format: $0.format)) }
    }

    /// The shape of one of its frames, with the colour that the timeline says it has.
    package func corrected(_ shape: SourceShape) -> SourceShape {
        guard case .media(_, _, let color) = content else { return shape }
        var shape = shape
        shape.format.color = color.applied(to: shape.format.color)
        return shape
    }

    /// The size that a player shows a frame of a media file at.
    func displayedSize(of shape: SourceShape) -> Size {
        video?.displayedSize(of: shape.format.size, pixelAspect: shape.pixelAspect)
            ?? shape.format.size
    }

    package static func == (left: PictureSource, right: PictureSource) -> Bool {
        left === right || (left.hashed == right.hashed && left.content == right.content)
    }

    package func hash(into hasher: inout Hasher) {
        hasher.combine(hashed)
    }
}
