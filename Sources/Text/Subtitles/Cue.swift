import HalationCore

/// A title, or one subtitle of an SRT or WebVTT file.
struct Cue {
    /// In milliseconds.
    var times: Range<Int>
    /// Where an SRT cue asks to be.
    var align: Alignment?
    /// Where a WebVTT cue asks to be.
    var place: CuePlace?
    /// Its text, which takes far more memory than it does in the file.
    let markup: () -> Markup
}
