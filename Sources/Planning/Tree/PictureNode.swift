import HalationCore

/// What a clip draws, before it is placed. Films hold clips and clips hold these, which makes a
/// composition's picture a tree.
package enum PictureNode: Sendable {
    /// Frames that a reader gives: a video, a still or text.
    case source(PictureSource)
    case color(Color)
    case film(FilmNode)
    /// All that lies below it.
    case adjustment

    package var source: PictureSource? {
        if case .source(let source) = self { source } else { nil }
    }
    package var film: FilmNode? { if case .film(let film) = self { film } else { nil } }
}
