import FoundationEssentials

/// Opens the pictures that clips show: decoded video, stills and text.
struct PictureSources: Sendable {
    let composition: Composition
    let log: WorkLog
    let decoding: DecodingSettings
    /// How much memory a clip in reverse may fill with frames that wait their turn.
    let reverseBytes: Int
    let readers = Pool<URL, VideoReader>(capacity: 4)

    /// Hands over what each clip of a feed shows in each of its frames, in order.
    func play(_ feed: Feed, to deliver: (SourceFrame?) throws -> Void) throws {
        let first = composition.clips[feed.legs[0].clip]
        guard let source = first.source, let video = source.info.video else {
            let text = try log.timing(\.decode) { try TextSource(first, in: composition) }
            for frame in feed.legs[0].frames {
                try deliver(log.timing(\.decode) { try text.picture(of: first, inFrame: frame) })
            }
            return
        }
        let reader = try log.timing(\.decode) {
            try readers.take(source.url)
                ?? VideoReader(source.url, info: source.info, video: video, settings: decoding)
        }
        for (index, frames) in feed.legs {
            let clip = composition.clips[index]
            try play(
                frames.moved(by: -clip.frames.lowerBound), of: clip.clock, video: video,
                from: reader, to: deliver)
        }
        if feed.handsOnReader { readers.put(reader, for: source.url) }
    }

    /// Video decodes only forwards, so a clip in reverse is decoded a batch at a time.
    private func play(
        _ frames: Range<Int>, of clock: SourceClock, video: VideoInfo, from reader: VideoReader,
        to deliver: (SourceFrame?) throws -> Void
    ) throws {
        let batchLength =
            clock.step < 0 ? (reverseBytes / video.format.byteCount).clamped(to: 2...128) : 1
        let step = clock.step.magnitude
        for start in stride(from: frames.lowerBound, to: frames.upperBound, by: batchLength) {
            var batch = try log.timing(\.decode) {
                try (start..<min(start + batchLength, frames.upperBound)).reversed().map {
                    try reader.frame(before: clock.cutoff($0), step: step)
                }
            }
            log.add(decoder: reader.decoder)
            while let warning = reader.takeWarning() {
                try log.warn(warning)
            }
            while let frame = batch.popLast() {
                try deliver(SourceFrame(frame))
            }
        }
    }
}
