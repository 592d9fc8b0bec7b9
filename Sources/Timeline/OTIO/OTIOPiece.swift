/// One OpenTimelineIO clip, at its frames of the film.
struct OTIOPiece {
    /// Its source, its times in that, and any keys that Halation left in its metadata.
    var clip: Clip
    var frames: Range<Int>
    /// How many frames at each end are under a transition.
    var fade: (in: Int, out: Int)
    var transition: Transition?
    /// Where in the file those transitions are, which tells the pieces that share one.
    let joins: (in: String?, out: String?)
    /// Pieces of one lane follow each other. Those of later lanes lie on top.
    let lane: Int
    let isSound: Bool
    /// Whether Halation wrote it.
    let isOwn: Bool
}
