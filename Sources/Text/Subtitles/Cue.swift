import HalationCore

/// A title, or one subtitle of an SRT or WebVTT file.
struct Cue {
    /// In milliseconds.
    var times: Range<Int>
    /// Where an SRT cue asks to be.
    var align: Alignment?
    /// Where a WebVTT cue asks to be.
    var place: CuePlace?
    /// Makes its markup on demand, since that takes far more memory than its text.
    let markup: () -> Markup
}
