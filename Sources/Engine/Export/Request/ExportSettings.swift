/// What to export of a film, and how.
public struct ExportSettings: Hashable, Sendable {
    /// The container, the codecs and their options.
    public var encoding = EncodingSettings()
    /// Where in the film the export starts.
    public var start: Time = 0
    /// Where it ends. Nil means the film's end.
    public var end: Time?
    /// The integrated loudness in LUFS that the sound is brought to, by EBU R 128.
    public var loudness: Double?
    /// The most bytes that the file may have. It is encoded to fill nearly all of them.
    public var maxSize: Int?
    /// Whether an existing output is replaced. An input never is.
    public var replaces = false
    /// Whether a warning about the input is an error.
    public var isStrict = false
    /// Whether the packets of untouched H.264 and HEVC clips are copied rather than encoded.
    public var isSmart = false
    /// How many segments are encoded at once. Nil means as many as keep the machine full.
    public var jobs: Int?
    /// Makes the export render only this part of its segments into the cache, and write no output.
    public var shard: Shard?
    /// Whether the folders that the output is to lie in are made.
    package var makesFolders = false
    /// Whether it clears killed runs' drafts away and trims the cache, as one of a batch need not.
    package var tidiesUp = true
    /// What tells its folder from those of a stream's other sizes.
    var rungName = ""

    /// The whole film, in the defaults for its file's extension.
    public init() {}
}
