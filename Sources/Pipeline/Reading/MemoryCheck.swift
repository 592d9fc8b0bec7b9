import HalationCore
import HalationMedia
import HalationPlanning

/// Works out, before anything is decoded, how much memory a film's readers take, and the frames
/// that its effects keep.
package struct MemoryCheck {
    private let composition: Composition
    private let threads: Int
    private let limit: Int
    /// The most that each nested film can take.
    private var bounds: [ObjectIdentifier: Int] = [:]

    package init(_ composition: Composition, settings: EngineSettings) {
        self.composition = composition
        threads = DecodingSettings(threads: settings.threads).threads
        limit = settings.memory
    }

    /// The most bytes that any frame of some runs takes, or a bound on that within the limit. Past
    /// the limit they are refused, unless it is for one source alone.
    package mutating func bytes(for runs: [Range<Int>], in group: ThreadGroup) throws -> Int {
        let film = composition.picture
        var (most, worst) = (0, (bytes: limit, frame: 0))
        for frames in runs {
            let bound = film.segments(in: frames).map { self.bound(of: $0, in: film) }.max() ?? 0
            guard bound > limit else {
                most = max(most, bound)
                continue
            }
            // What is hidden or shared takes none, and only each frame tells that.
            for frame in frames {
                try group.checkCancellation()
                let needs = needs(of: composition.layout(ofFrame: frame)).filter { $0 > 0 }
                let sum = needs.reduce(0, +)
                most = max(most, sum)
                if needs.count > 1, sum > worst.bytes { worst = (sum, frame) }
            }
        }
        guard worst.bytes > limit else { return most }
        throw HalationError(
            .limitExceeded,
            "the clips that show at \(composition.time(ofFrame: worst.frame).inWords) need "
                + "\(worst.bytes.dividedRoundingUp(by: 1 << 20)) MiB of memory, and \(limit >> 20) "
                + "MiB is allowed. Raise --memory, or use fewer layers or frames of effects.")
    }

    private func needs(of layout: FrameLayout) -> [Int] {
        layout.requests.map { $0.subject.source.decodingBytes(threads: threads) }
            + layout.temporals.flatMap { request in
                let input = request.effect.input.layout(
                    ofFrame: request.frame, step: 1, unsteady: [])
                return [request.effect.byteCount] + needs(of: input)
            }
    }

    private mutating func bound(of segment: Segment, in film: FilmNode) -> Int {
        guard !film.readsOtherFrames(in: segment) else { return .max / 2 }
        return (segment.clips + segment.layers).reduce(0) { sum, index in
            let picture = film.clips[index].picture
            let own =
                picture?.film.map { bound(of: $0) }
                ?? picture?.source?.decodingBytes(threads: threads)
            return min(sum + (own ?? 0), .max / 2)
        }
    }

    private mutating func bound(of film: FilmNode) -> Int {
        if let known = bounds[ObjectIdentifier(film)] { return known }
        let most = film.segments.map { bound(of: $0, in: film) }.max() ?? 0
        bounds[ObjectIdentifier(film)] = most
        return most
    }
}

extension PictureSource {
    /// A decoder holds a frame for each of its threads, and some that others refer to.
    func decodingBytes(threads: Int) -> Int {
        guard let video else { return 0 }
        return video.format.byteCount * (isStill ? 2 : threads + 6 + SourceReader.queueLength)
    }
}
