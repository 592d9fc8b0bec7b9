/// One of nine places in a frame.
public struct Alignment: Choice {
    /// The word for it in a timeline, such as `top-left`.
    public let name: String

    /// The top left corner.
    public static let topLeft = Alignment(name: "top-left")
    /// The middle of the top edge.
    public static let top = Alignment(name: "top")
    /// The top right corner.
    public static let topRight = Alignment(name: "top-right")
    /// The middle of the left edge.
    public static let left = Alignment(name: "left")
    /// The middle of the frame.
    public static let center = Alignment(name: "center")
    /// The middle of the right edge.
    public static let right = Alignment(name: "right")
    /// The bottom left corner.
    public static let bottomLeft = Alignment(name: "bottom-left")
    /// The middle of the bottom edge.
    public static let bottom = Alignment(name: "bottom")
    /// The bottom right corner.
    public static let bottomRight = Alignment(name: "bottom-right")
    /// In the order of a numeric keypad, which is how ASS subtitles number them.
    public static let allCases = [
        bottomLeft, bottom, bottomRight, left, center, right, topLeft, top, topRight,
    ]
}
