extension HalationError.Code {
    /// A command line that cannot be understood.
    public static let usage = Self(rawValue: "usage")
    /// A file that does not follow its format's grammar.
    public static let syntax = Self(rawValue: "syntax")
    /// A key that the format does not have.
    public static let unknownKey = Self(rawValue: "unknown-key")
    /// A value of the wrong type, or outside its range.
    public static let invalidValue = Self(rawValue: "invalid-value")
    /// Input past one of Halation's limits.
    public static let limitExceeded = Self(rawValue: "limit-exceeded")
    /// An input file that is missing or cannot be read.
    public static let unreadableFile = Self(rawValue: "unreadable-file")
    /// A file that is not media, or is of a kind that Halation cannot decode.
    public static let unsupportedMedia = Self(rawValue: "unsupported-media")
    /// A name that no effect or transition has.
    public static let unknownEffect = Self(rawValue: "unknown-effect")
    /// An effect file that does not compile.
    public static let invalidShader = Self(rawValue: "invalid-shader")
    /// An output that is already there, or is one of the inputs.
    public static let outputExists = Self(rawValue: "output-exists")
    /// Export settings that do not go together.
    public static let invalidSettings = Self(rawValue: "invalid-settings")

    /// A name that no project has, or that several have.
    public static let unknownProject = Self(rawValue: "unknown-project")
    /// An edit to a project that has changed since it was read.
    public static let staleEdit = Self(rawValue: "stale-edit")
    /// A project library that is damaged, or that a newer Halation wrote.
    public static let unusableLibrary = Self(rawValue: "unusable-library")
    /// A file that a confined timeline or shader may not read.
    public static let forbiddenFile = Self(rawValue: "forbidden-file")

    /// A time past the end of a source, which was moved to the end.
    public static let pastEnd = Self(rawValue: "past-end")
    /// A source with data that does not decode.
    public static let damagedMedia = Self(rawValue: "damaged-media")
    /// A font that is not there, or letters that no font has.
    public static let missingFont = Self(rawValue: "missing-font")
    /// An image parameter that has been given no image, or an SVG's link to one.
    public static let missingImage = Self(rawValue: "missing-image")
    /// A sound track that a clip does not play, and has not been told to leave out.
    public static let unplayedTrack = Self(rawValue: "unplayed-track")
    /// Chapters, subtitles or a timecode that the output has no place for.
    public static let leftOut = Self(rawValue: "left-out")
    /// A clip that a smart export had to encode.
    public static let notCopied = Self(rawValue: "not-copied")
    /// A cache that could not keep a segment.
    public static let cacheUnusable = Self(rawValue: "cache-unusable")
    /// A device, encoder or decoder that `auto` gave up for another.
    public static let fallback = Self(rawValue: "fallback")

    /// A device that was asked for and is not there.
    public static let deviceUnavailable = Self(rawValue: "device-unavailable")
    /// A device that failed while rendering.
    public static let deviceFailed = Self(rawValue: "device-failed")
    /// A shader that ran past the time limit.
    public static let shaderTimeout = Self(rawValue: "shader-timeout")
    /// An encoder that was asked for and is not there.
    public static let encoderUnavailable = Self(rawValue: "encoder-unavailable")
    /// An encoder that failed while working.
    public static let encoderFailed = Self(rawValue: "encoder-failed")
    /// A shard that failed, or that cannot do as the first one did.
    public static let shardFailed = Self(rawValue: "shard-failed")
    /// Too little host or device memory.
    public static let outOfMemory = Self(rawValue: "out-of-memory")
    /// An output that could not be written.
    public static let writeFailed = Self(rawValue: "write-failed")
    /// A disk with no room left.
    public static let diskFull = Self(rawValue: "disk-full")

    /// Whether the arguments or the input are at fault, rather than the work on them.
    public var blamesInput: Bool {
        [
            .usage, .syntax, .unknownKey, .invalidValue, .limitExceeded, .unreadableFile,
            .unsupportedMedia, .unknownEffect, .invalidShader, .outputExists, .invalidSettings,
            .pastEnd, .damagedMedia, .missingFont, .missingImage, .unknownProject, .staleEdit,
            .forbiddenFile,
        ].contains(self)
    }
}
