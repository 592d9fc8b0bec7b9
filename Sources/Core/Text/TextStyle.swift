/// How a title or plain subtitles look. Lengths are in pixels of the timeline's own size.
public struct TextStyle: Hashable, Sendable {
    /// A font family's name, or the path of a font file. Nil means the system's sans serif.
    public var font: String?
    /// The height of a line. Nil means a tenth of the shorter side, or an 18th for subtitles.
    public var size: Double?
    /// The letters' colour.
    public var color = Color.white
    /// Whether the letters are bold.
    public var bold = false
    /// Whether the letters slant.
    public var italic = false
    /// The width of the outline around each letter. Nil means none, or a 16th of `size` for
    /// subtitles that have no box.
    public var outline: Double?
    /// The outline's colour.
    public var outlineColor = Color.black
    /// How far the shadow falls, down and to the right.
    public var shadow: Double = 0
    /// The shadow's colour.
    public var shadowColor = Color(red: 0, green: 0, blue: 0, alpha: 0.6)
    /// The colour of a box behind the text, if there is one.
    public var box: Color?
    /// Where the text sits. Nil means the centre, or the bottom for subtitles.
    public var align: Alignment?
    /// The space kept clear at the frame's edges. Nil means a twentieth of the shorter side.
    public var margin: Double?
    /// The fraction of the frame's width that the text or its box may take. Nil means all that
    /// lies between the margins.
    public var maxWidth: Double?
    /// What becomes of a line that is wider than `maxWidth`, or than the space between the margins.
    public var overflow = TextOverflow.wrap
    /// The code page of the subtitles that are drawn in this style, which their clip sets.
    package var encoding: String?

    /// White letters in the default font.
    public init() {}
}

/// What becomes of a line of text that is too wide.
public struct TextOverflow: Choice {
    /// The word for it in a timeline, such as `wrap`.
    public let name: String

    /// It goes on in the next line, in the middle of a word if that cannot fit.
    public static let wrap = TextOverflow(name: "wrap")
    /// The text gets smaller until its widest line fits.
    public static let shrink = TextOverflow(name: "shrink")
    /// Both ways to make a line fit.
    public static let allCases = [wrap, shrink]
}
