import FoundationEssentials
import HalationCache

/// Gives the source pictures of any frame of any film, and keeps what it has opened for the next.
/// Each clip is read from its proxy, if that is in the cache.
final class OpenSources: Sendable {
    /// What a clip shows in one frame.
    struct Picture {
        let clip: Int
        let source: SourceFrame
        let isFromProxy: Bool
    }

    /// All that decides what a reader gives, so that edits to anything else keep it open.
    private enum Key: Hashable {
        case file(URL, SourceInfo)
        case proxy(Proxy)
        case text(String?, FileStamp?, TextStyle, font: FileStamp?, TextCanvas)
    }

    private typealias Reader = (PlacedClip, _ frame: Int, _ step: Int, @escaping () throws -> Void)
        throws -> SourceFrame?

    private struct Entry {
        let key: Key
        /// The clip that used it last, and near whose frames it therefore stands.
        var clip: Int
        let byteCount: Int
        let reader = Guarded<Reader?>(nil)
    }

    private let settings: EngineSettings
    private let decoding: DecodingSettings
    /// Nil where only originals are wanted.
    private let store: FileStore?
    /// The most recently used is the last.
    private let entries = Guarded<[Entry]>([])
    private let warnings = Guarded<[HalationError]>([])

    /// How many may stay open that the frame does not show, and how much memory they may take.
    private static let spare = (count: 12, bytes: 256 << 20)

    init(_ workshop: Workshop, usesProxies: Bool = true) {
        settings = workshop.settings
        decoding = settings.decoding
        store = usesProxies ? workshop.store : nil
    }

    /// The pictures of a frame, from the bottom up. The next is expected `step` frames on.
    /// `interruption` is called while a slow source decodes, and throws to give up.
    func pictures(
        inFrame frame: Int, of composition: Composition, step: Int,
        interruption: @escaping () throws -> Void
    ) throws -> [Picture] {
        let visible = composition.visibleClips(atFrame: frame)
        return try visible.compactMap {
            try picture(
                of: $0, inFrame: frame, of: composition, step: step, sparing: visible.contains,
                interruption: interruption)
        }
    }

    /// Opens the clips that show in a later frame and not in this one, and decodes their first.
    func prepare(
        for later: Int, after frame: Int, of composition: Composition, step: Int,
        interruption: @escaping () throws -> Void
    ) throws {
        let visible = composition.visibleClips(atFrame: frame)
        for index in composition.visibleClips(atFrame: later) where !visible.contains(index) {
            let frames = composition.clips[index].frames.clamped(to: 0..<composition.frameCount)
            _ = try picture(
                of: index, inFrame: step < 0 ? frames.upperBound - 1 : frames.lowerBound,
                of: composition, step: step, sparing: { _ in true }, interruption: interruption)
        }
    }

    func takeWarnings() -> [HalationError] { warnings.withLock { exchange(&$0, with: []) } }

    private func picture(
        of index: Int, inFrame frame: Int, of composition: Composition, step: Int,
        sparing isSpared: (Int) -> Bool, interruption: @escaping () throws -> Void
    ) throws -> Picture? {
        let clip = composition.clips[index]
        guard clip.needsFrames else { return nil }
        func read(_ key: Key, bytes: Int, open: () throws -> Reader) throws -> SourceFrame? {
            let kept = composition.visibleClips(atFrame: frame).count
            return try claim(key, for: index, bytes: bytes, sparing: isSpared, keeping: kept)
                .withLock { reader in
                    reader = try reader ?? open()
                    return try reader?(clip, frame, step, interruption)
                }
        }
        if let proxy = Proxy(of: clip), let store, isAtHand(proxy, in: store) {
            do {
                return try read(.proxy(proxy), bytes: proxy.format.byteCount * 8) {
                    try open(proxy, in: store)
                }.map { Picture(clip: index, source: $0, isFromProxy: true) }
            } catch is HalationError {
                // It is damaged, or has just been evicted. The next preview makes it again.
                store.remove(proxy.key)
                entries.withLock { $0.removeAll { $0.key == .proxy(proxy) } }
            }
        }
        do {
            return try read(
                key(of: clip, in: composition), bytes: clip.decodingBytes(threads: decoding.threads)
            ) { try open(clip, in: composition) }
            .map { Picture(clip: index, source: $0, isFromProxy: false) }
        } catch let error as HalationError where clip.source == nil {
            // Its subtitles or its font were sound when the film was built, and are being edited.
            warnings.withLock { $0.append(error) }
            return nil
        }
    }

    private func isAtHand(_ proxy: Proxy, in store: FileStore) -> Bool {
        entries.current.contains { $0.key == .proxy(proxy) } || store.lease(proxy.key) != nil
    }

    private func key(of clip: PlacedClip, in composition: Composition) -> Key {
        if let source = clip.source, source.info.video != nil {
            return .file(source.url, source.info)
        }
        let font = clip.clip.style.font.map { URL(path: $0, in: composition.timeline.baseFolder) }
        return .text(
            clip.clip.text, clip.clip.source.flatMap(FileStamp.init), clip.clip.style,
            font: font.flatMap(FileStamp.init), composition.textCanvas)
    }

    /// The clip's own reader, or else one that no spared clip has, or else a place for a new one.
    private func claim(
        _ key: Key, for clip: Int, bytes: Int, sparing isSpared: (Int) -> Bool, keeping kept: Int
    ) -> Guarded<Reader?> {
        // Readers are closed after the lock is released, since that may be slow.
        var closed: [Entry] = []
        defer { withExtendedLifetime(closed) {} }
        return entries.withLock { entries in
            let found =
                entries.lastIndex { $0.clip == clip && $0.key == key }
                ?? entries.firstIndex { !isSpared($0.clip) && $0.key == key }
            var entry =
                found.map { entries.remove(at: $0) }
                ?? Entry(key: key, clip: clip, byteCount: bytes)
            entry.clip = clip
            entries.append(entry)
            // One more than the frame shows is for the clip that comes next.
            while case let others = entries.dropLast(kept + 1),
                others.count > Self.spare.count
                    || others.reduce(0, { $0 + $1.byteCount })
                        > min(Self.spare.bytes, settings.memory / 4)
            {
                closed.append(entries.removeFirst())
            }
            return entry.reader
        }
    }

    private func open(_ proxy: Proxy, in store: FileStore) throws -> Reader {
        guard let file = store.lease(proxy.key) else {
            throw HalationError(.unreadableFile, "its proxy has gone")
        }
        let reader = try proxy.reader(of: file, threads: decoding.threads)
        // A proxy's frame comes too soon to be worth giving up.
        return { clip, frame, step, _ in
            defer { withExtendedLifetime(file) {} }
            var source = try reader.picture(of: clip, inFrame: frame, step: step, interruption: nil)
            if let damage = reader.takeWarning() { throw damage }
            source.shape.pixelAspect = proxy.pixelAspect
            // ProRes cannot say that it is in full range.
            source.shape.format.color = proxy.format.color
            return source
        }
    }

    private func open(_ clip: PlacedClip, in composition: Composition) throws -> Reader {
        guard let source = clip.source, let video = source.info.video else {
            let text = try TextSource(clip, in: composition)
            return { clip, frame, _, _ in try text.picture(of: clip, inFrame: frame) }
        }
        let reader = try VideoReader(
            source.url, info: source.info, video: video, settings: decoding)
        return { [warnings] clip, frame, step, interruption in
            defer { warnings.withLock { $0 += [reader.takeWarning()].compactMap(\.self) } }
            return try reader.picture(
                of: clip, inFrame: frame, step: step, interruption: interruption)
        }
    }
}

extension VideoReader {
    fileprivate func picture(
        of clip: PlacedClip, inFrame index: Int, step: Int, interruption: (() throws -> Void)?
    ) throws -> SourceFrame {
        SourceFrame(
            try frame(
                before: clip.clock.cutoff(index - clip.frames.lowerBound),
                step: max(clip.clock.step * Rational(step), 0), interruption: interruption))
    }
}
