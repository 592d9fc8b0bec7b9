/// Finds the bit rates at which a film comes to just under a size. Encoders only come near their
/// rates, so a film that misses is encoded again.
struct SizeBudget: Sendable {
    private let limit: Int
    private let seconds: Double
    /// The rate that is tuned: the picture's, or the sound's if there is no picture.
    private var rate: Double
    private let rates: ClosedRange<Double>
    /// The sound's rate beside a picture, and the bytes of all that is not tuned.
    private var soundRate: Int?
    private let otherBytes: Double
    private let hasPicture: Bool
    /// The sizes that it has come to so far.
    private var sizes: [Int] = []

    /// The fractions of the limit that are aimed at and that will do.
    private static let aim = 0.96
    private static let least = 0.9
    private static let maxTrials = 6

    /// Throws if the size cannot be met, with the least that can.
    init(
        limit: Int, of film: Composition, frameCount: Int, settings: ExportSettings,
        video: VideoCodec?,
        audio: AudioTarget?
    ) throws {
        try Self.check(settings, video: video, audio: audio)
        let seconds = film.time(ofFrame: frameCount).seconds
        (self.limit, self.seconds, hasPicture) = (limit, seconds, video != nil)
        // A container takes some bytes for each packet.
        let overhead = 2_000 + seconds * 400 + (hasPicture ? Double(frameCount) * 16 : 0)
        let total = (Double(limit) * Self.aim - overhead) * 8 / seconds
        let soundRates = audio.map { AudioTarget.bitrates(in: $0.layout) } ?? 0...0
        if hasPicture, let audio, audio.codec.isLossy, settings.encoding.audioBitrate == nil {
            // In a small file the sound gets a quarter, but at least 16 kb/s for each channel.
            let quarter = Int((total / 4).clamped(to: 0...1e9))
            soundRate = min(audio.bitrate, max(quarter, 2 * soundRates.lowerBound))
        }
        let sound = hasPicture ? Double(soundRate ?? audio?.maxBitrate ?? 0) : 0
        // Below a five-hundredth of a bit for each pixel, encoders cannot keep to a rate.
        let lowest = max(Double(film.size.area) * film.fps.doubleValue / 500, 8_000)
        rates =
            hasPicture
            ? lowest...max(lowest, 1e9)
            : Double(soundRates.lowerBound)...Double(soundRates.upperBound)
        (rate, otherBytes) = (min(total - sound, rates.upperBound), overhead + sound * seconds / 8)
        guard rate >= rates.lowerBound else {
            let needed = (rates.lowerBound * seconds / 8 + otherBytes) / Self.aim
            throw HalationError(
                .invalidSettings,
                "the film cannot be kept within \(limit) bytes: it needs "
                    + "\(Int(needed / 1_000) + 1)k or more. "
                    + "Allow more, or lower its size, its rate or its length.")
        }
    }

    private static func check(
        _ settings: ExportSettings, video: VideoCodec?, audio: AudioTarget?
    ) throws {
        let encoding = settings.encoding
        let obstacles = [
            (
                encoding.crf != nil || encoding.bitrate != nil,
                "it sets the bit rate itself. Leave out --crf and --bitrate."
            ),
            (settings.isSmart, "copied pictures keep their own size. Leave out --smart."),
            (
                video.map { ![.h264, .hevc, .av1, .vp9].contains($0) } ?? false,
                "only H.264, HEVC, AV1 and VP9 have a bit rate"
            ),
            (video == nil && audio?.codec.isLossy != true, "only AAC and Opus have a bit rate"),
            (
                video == nil && encoding.audioBitrate != nil,
                "it sets the bit rate itself. Leave out --audio-bitrate."
            ),
        ]
        guard let cause = obstacles.first(where: \.0)?.1 else { return }
        throw HalationError(.invalidSettings, "a maximum size cannot be kept to, since \(cause)")
    }

    func applied(to settings: EncodingSettings) -> EncodingSettings {
        var settings = settings
        settings.bitrate = hasPicture ? Int(rate) : nil
        settings.audioBitrate = hasPicture ? soundRate ?? settings.audioBitrate : Int(rate)
        return settings
    }

    /// The budget to try next, or nil if a file of this size is to be kept.
    func revised(after size: Int, ofWhichPicture picture: Int) throws -> SizeBudget? {
        var next = self
        next.sizes.append(size)
        let tuned = max(hasPicture ? Double(picture) : Double(size) - otherBytes, 1)
        let factor = 1 + (Double(limit) * Self.aim - Double(size)) / tuned
        next.rate = (rate * factor.clamped(to: 0.1...4)).clamped(to: rates)
        guard size > limit else {
            // A plain picture takes no more bits however many it is offered.
            let isFull = sizes.last.map { $0 <= limit && Double(size) < Double($0) * 1.02 } ?? false
            let isLast = next.rate == rate || next.sizes.count >= Self.maxTrials - 2
            return Double(size) >= Double(limit) * Self.least || isFull || isLast ? nil : next
        }
        guard next.rate < rate, next.sizes.count < Self.maxTrials else {
            throw HalationError(
                .invalidSettings,
                "the film cannot be kept within \(limit) bytes: the least that it came to is "
                    + "\(next.sizes.min() ?? size)"
            )
        }
        return next
    }
}
