import FoundationEssentials

/// A media item: a file that has been imported into a project.
public struct ProjectMedia: Identifiable, Hashable, Sendable {
    /// How far its import has come.
    public struct State: Choice {
        /// The word for it in JSON, such as `loading`.
        public let name: String

        /// It is being copied.
        public static let loading = State(name: "loading")
        /// It can be used.
        public static let ready = State(name: "ready")
        /// It could not be imported, for the reason in `error`.
        public static let failed = State(name: "failed")
        /// Every state of an import.
        public static let allCases = [loading, ready, failed]
    }

    /// The type of a media item, which decides how a timeline can use it.
    public struct Kind: Choice {
        /// The word for it in JSON, such as `video`.
        public let name: String

        /// Moving pictures, with or without sound.
        public static let video = Kind(name: "video")
        /// One picture.
        public static let still = Kind(name: "still")
        /// Sound alone.
        public static let sound = Kind(name: "sound")
        /// A subtitle file.
        public static let subtitles = Kind(name: "subtitles")
        /// A shader or a LUT.
        public static let effect = Kind(name: "effect")
        /// A font file.
        public static let font = Kind(name: "font")
        /// Every type of media item.
        public static let allCases = [video, still, sound, subtitles, effect, font]
    }

    /// A short identifier, which never changes.
    public let id: String
    /// The name of the file that was imported.
    public let name: String
    /// How far its import has come.
    public private(set) var state: State
    /// Why its import failed, if it did.
    public private(set) var error: HalationError?
    /// What a clip's `source` should be. This and all below are known once it is ready.
    public let url: URL?
    /// Whether it is the user's own file, used in place, and not a copy in the library.
    public let isLinked: Bool
    /// Whether its file has gone. `ProjectLibrary.relink` finds a linked one that has moved.
    public let isMissing: Bool
    /// Its type, such as video or font.
    public let kind: Kind?
    /// How long a video or a sound lasts.
    public let duration: Time?
    /// A picture's size, as a player shows it.
    public let size: Size?
    /// Whether it has a sound track.
    public let hasSound: Bool
    /// Its size in bytes, with all the files that it is made of.
    public let byteCount: Int

    init(_ row: Row, in folder: LibraryFolder) {
        (id, name) = (row.text("id"), row.text("name"))
        state = row["job"] != nil ? .loading : row["code"] != nil ? .failed : .ready
        error = row["code"].map {
            HalationError(.init(rawValue: $0), row.text("reason"), file: row.text("name"))
        }
        let file = state == .ready ? row : Row()
        url = file["path"].map { folder[$0] }
        isLinked = url != nil && file["digest"] == nil
        isMissing = url?.isPresent == false
        kind = try? Kind(named: file.text("kind"))
        (duration, size) = (file["duration"].flatMap(Time.init), file["size"].flatMap(Size.init))
        (hasSound, byteCount) = (file.integer("sound") == 1, file.integer("bytes"))
    }

    func failing(with error: HalationError) -> ProjectMedia {
        var item = self
        item.state = .failed
        item.error = HalationError(error.code, error.message, file: name)
        return item
    }
}

/// How far an import has come.
public struct ImportProgress: Hashable, Sendable {
    /// The file that is being loaded, or that has just become ready or failed.
    public let media: ProjectMedia
    /// Its index among the import's files, from 0.
    public let index: Int
    /// How many files the import has.
    public let count: Int
    /// The fraction of this file that is done, from 0 to 1.
    public let fileFraction: Double
    /// The fraction of the whole import that is done, from 0 to 1.
    public let fraction: Double
}
