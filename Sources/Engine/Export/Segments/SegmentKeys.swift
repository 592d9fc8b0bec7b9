import FoundationEssentials
import HalationCache
import HalationText

/// What names a segment's picture, and the files that it is made from as they were then.
struct SegmentKey: Sendable {
    /// A file that is read while the segment renders.
    struct Input: Sendable {
        let url: URL
        let state: String
        private let stamp: FileStamp?

        /// A sequence has too many images to read any twice, so these go by their stamps.
        init(_ url: URL, isOfSequence: Bool = false) throws {
            (self.url, stamp) = (url, FileStamp(url))
            state = isOfSequence ? stamp?.description ?? "" : "\(try Digest(file: url))"
        }

        var isUnchanged: Bool { FileStamp(url) == stamp }
    }

    let picture: Digest
    let inputs: [Input]
    let hasText: Bool
}

/// Makes the keys of a film's segments, and looks at each file once.
struct SegmentKeys {
    private typealias Files = (digest: Digest, inputs: [SegmentKey.Input])

    private let group: ThreadGroup
    private var digests: SegmentDigest
    private var known: [Range<Int>: SegmentKey] = [:]
    private var sources: [PictureSource: Files] = [:]
    private var numbers: [PictureSource: Int] = [:]
    private var fonts: [URL?: Files] = [:]
    private var sounds: [URL: Files] = [:]

    init(_ composition: Composition, group: ThreadGroup) {
        self.group = group
        digests = SegmentDigest(composition)
    }

    /// Whether any key so far is of a segment with text.
    var hasText: Bool { !fonts.isEmpty }

    /// The key of some frames of one segment.
    mutating func key(of frames: Range<Int>) throws -> SegmentKey {
        if let key = known[frames] { return key }
        try group.checkCancellation()
        var (inputs, hasText) = ([SegmentKey.Input](), false)
        let picture = try digests.digest(of: frames) { use in
            switch use {
            case .sound(let url):
                let files = try sounds[url] ?? Self.files(of: url)
                sounds[url] = files
                inputs += files.inputs
                return files.digest
            case .picture(let clip, let source, let own):
                let files =
                    try sources[source] ?? Self.files(of: clip.clip.source, info: clip.media?.info)
                sources[source] = files
                inputs += Self.inputs(files.inputs, shownIn: own, of: clip)
                guard let look = source.typography else { return files.digest }
                let name = look.style.font.map { URL(path: $0, in: look.folder) }
                let font =
                    try fonts[name] ?? Self.files(of: Font(look.style.font, in: look.folder).file)
                (fonts[name], hasText) = (font, true)
                inputs += font.inputs
                return Digest(list: [files.digest, font.digest])
            }
        }
        let key = SegmentKey(picture: picture, inputs: inputs, hasText: hasText)
        known[frames] = key
        return key
    }

    /// A key that reads no file, and means nothing outside this export.
    mutating func transientKey(of frames: Range<Int>) throws -> Digest {
        try group.checkCancellation()
        return try digests.digest(of: frames) { use in
            // All of one export's segments hear the same files.
            guard case .picture(_, let source, _) = use else { return Digest("") }
            numbers[source] = numbers[source] ?? numbers.count
            return Digest(list: [numbers[source] ?? 0])
        }
    }

    private static func files(of url: URL?, info: SourceInfo? = nil) throws -> Files {
        let inputs =
            try info?.sequence.map { images in
                try (0..<images.count).map { try SegmentKey.Input(images[$0], isOfSequence: true) }
            } ?? [url].compactMap { try $0.map { try SegmentKey.Input($0) } }
        // Subtitles are read as their extension says.
        let reading = info.map { "\($0.origin) \($0.video?.identity ?? "")" } ?? url?.pathExtension
        return (Digest(list: [reading ?? ""] + inputs.map(\.state)), inputs)
    }

    /// Of a sequence, only the images in some of the clip's frames.
    private static func inputs(
        _ all: [SegmentKey.Input], shownIn frames: Range<Int>, of clip: PlacedClip
    ) -> [SegmentKey.Input] {
        guard all.count > 1, let rate = clip.media?.info.video?.fps else { return all }
        let indices = frames.map { (clip.clock.cutoff($0) * rate).roundedUp - 1 }
        return Set(indices.map { $0.clamped(to: 0...all.count - 1) }).sorted().map { all[$0] }
    }
}
