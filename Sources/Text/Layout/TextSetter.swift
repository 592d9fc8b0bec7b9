/// Sets text for libass as it comes to be shown, since fitting it takes as long as drawing it.
protocol TextSetter: AnyObject {
    /// What it has put in the place of emoji.
    var emoji: EmojiMarker { get }

    /// A script in which all that shows at a time is ready to be drawn.
    func script(atMillisecond time: Int) throws -> Script
}
