import FoundationEssentials
import HalationCache

/// What names a segment's picture, and the files that it is made from as they were then.
struct SegmentKey: Sendable {
    /// A file that is read while the segment renders.
    struct Input: Sendable {
        let url: URL
        /// A sequence has too many images to read any twice, so these go by their stamps.
        let isOfSequence: Bool
        let state: String

        init(_ url: URL, isOfSequence: Bool = false) throws {
            (self.url, self.isOfSequence) = (url, isOfSequence)
            state = isOfSequence ? FileStamp(url)?.description ?? "" : "\(try Digest(file: url))"
        }

        var isUnchanged: Bool { (try? Input(url, isOfSequence: isOfSequence))?.state == state }
    }

    let picture: Digest
    let inputs: [Input]
    let hasText: Bool
}

/// Makes the keys of a film's segments, and looks at each file once.
struct SegmentKeys {
    private typealias Files = (digest: Digest, inputs: [SegmentKey.Input])

    private let composition: Composition
    private var namer: SegmentNamer
    private var sources: [URL: Files] = [:]
    private var fonts: [String?: Files] = [:]

    init(_ composition: Composition) {
        self.composition = composition
        namer = SegmentNamer(composition)
    }

    /// The key of some frames of one segment.
    mutating func key(of frames: Range<Int>) throws -> SegmentKey {
        var (inputs, hasText) = ([SegmentKey.Input](), false)
        let picture = try namer.digest(of: frames) {
            [folder = composition.timeline.baseFolder] clip, own in
            var files: [Files] = []
            if clip.needsFrames, let url = clip.clip.source {
                files.append(try sources[url] ?? Self.files(of: url, info: clip.source?.info))
                sources[url] = files[0]
                files[0].inputs = Self.inputs(files[0].inputs, shownIn: own, of: clip)
            }
            if clip.needsFrames, clip.source == nil {
                let name = clip.clip.style.font
                let font = try fonts[name] ?? Self.files(of: Font(name, in: folder).file)
                (fonts[name], hasText) = (font, true)
                files.append(font)
            }
            inputs += files.flatMap(\.inputs)
            return Digest(list: files.map(\.digest))
        }
        return SegmentKey(picture: picture, inputs: inputs, hasText: hasText)
    }

    private static func files(of url: URL?, info: SourceInfo? = nil) throws -> Files {
        let inputs =
            try info?.sequence.map { images in
                try (0..<images.count).map { try SegmentKey.Input(images[$0], isOfSequence: true) }
            } ?? [url].compactMap { try $0.map { try SegmentKey.Input($0) } }
        // Subtitles are read as their extension says.
        let reading = info.map { "\($0.origin) \($0.video.debugDescription)" } ?? url?.pathExtension
        return (Digest(list: [reading ?? ""] + inputs.map(\.state)), inputs)
    }

    /// Of a sequence, only the images in some of the clip's frames.
    private static func inputs(
        _ all: [SegmentKey.Input], shownIn frames: Range<Int>, of clip: PlacedClip
    ) -> [SegmentKey.Input] {
        guard all.count > 1, let rate = clip.source?.info.video?.fps else { return all }
        let indices = frames.map { (clip.clock.cutoff($0) * rate).roundedUp - 1 }
        return Set(indices.map { $0.clamped(to: 0...all.count - 1) }).sorted().map { all[$0] }
    }
}
