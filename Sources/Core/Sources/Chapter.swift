/// A named moment that a player can jump to. It lasts until the next.
public struct Chapter: Hashable, Sendable {
    /// When it starts, in seconds from the start of the film.
    public var at: Time
    /// What a player calls it.
    public var title: String

    /// A chapter that starts at a time.
    public init(at: Time, title: String) {
        self.at = at
        self.title = title
    }
}
