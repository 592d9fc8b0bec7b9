/// Starts each feed ahead of its cut, as far as memory allows, and gathers each frame's sources.
struct Feeder {
    private let sources: PictureSources
    private let group: ThreadGroup
    private let memory: Int
    /// How many feeds may run before their frames are due.
    private let lead: Int
    /// How many frames early they start: time enough to seek, and no more, since each holds memory.
    private let headStart: Int
    private var waiting: ArraySlice<Feed>
    private var running: [(feed: Feed, queue: BoundedQueue<SourceFrame?>)] = []
    private var queues: [Int: BoundedQueue<SourceFrame?>] = [:]

    init(
        _ composition: Composition, frames: Range<Int>, settings: EngineSettings,
        group: ThreadGroup, log: WorkLog
    ) {
        let decoding = settings.decoding
        sources = PictureSources(
            composition: composition, log: log, decoding: decoding,
            reverseBytes: min(settings.memory / 8, 512 << 20))
        self.group = group
        memory = settings.memory
        lead = (settings.threads / 2).clamped(to: 2...8)
        headStart = max(composition.fps.rounded, 30)
        waiting = Feed.all(for: composition, frames: frames, threads: decoding.threads)[...]
    }

    /// The source frames of the film's next frame, each with its clip, from the bottom up.
    mutating func sources(ofFrame frame: Int) throws -> [(clip: Int, source: SourceFrame)] {
        for (feed, _) in running where feed.end <= frame {
            for leg in feed.legs {
                queues[leg.clip] = nil
            }
        }
        running.removeAll { $0.feed.end <= frame }
        try startFeeds(atFrame: frame)
        return try sources.composition.visibleClips(atFrame: frame).compactMap { clip in
            try queues[clip]?.pop()?.map { (clip, $0) }
        }
    }

    private mutating func startFeeds(atFrame frame: Int) throws {
        while let feed = waiting.first {
            let fits = running.reduce(feed.byteCount) { $0 + $1.feed.byteCount } <= memory
            if feed.start > frame {
                guard fits, feed.start - frame <= headStart,
                    running.count(where: { $0.feed.start > frame }) < lead
                else { return }
            } else if !fits, !running.isEmpty {
                let time = sources.composition.time(ofFrame: frame).inWords
                throw HalationError(
                    .limitExceeded,
                    "the clips that show at \(time) need more than the \(memory >> 20) MiB of "
                        + "memory that is allowed. Raise --memory, or use fewer layers.")
            }
            waiting.removeFirst()
            start(feed)
        }
    }

    private mutating func start(_ feed: Feed) {
        let queue: BoundedQueue<SourceFrame?> = group.makeQueue(capacity: Feed.queueLength)
        running.append((feed, queue))
        for leg in feed.legs {
            queues[leg.clip] = queue
        }
        group.spawn("decode") { [sources] in try sources.play(feed, to: queue.push) }
    }
}
