import HalationCore

extension FilmNode.Load {
    /// Counts a film's clips, and refuses more of them at once than the limits allow.
    init(_ clips: [PlacedClip], mainCount: Int, fps: Rational) throws {
        /// The highest sum of the clips' weights in any frame.
        func peak(
            of clips: some Sequence<PlacedClip>, atMost limit: Int, _ what: String,
            weight: (PlacedClip) -> Int
        ) throws -> Int {
            let changes = clips.flatMap { clip -> [(frame: Int, weight: Int, place: String)] in
                let (frames, weight) = (clip.frames, weight(clip))
                guard weight > 0 else { return [] }
                return [(frames.lowerBound, weight, clip.place), (frames.upperBound, -weight, "")]
            }
            var (count, highest) = (0, 0)
            for change in changes.sorted(by: { ($0.frame, $0.weight) < ($1.frame, $1.weight) }) {
                count += change.weight
                highest = max(highest, count)
                guard count <= limit else {
                    let time = (Rational(change.frame) / fps).inWords
                    throw HalationError(
                        .limitExceeded, "more than the limit of \(limit) \(what) at \(time)",
                        place: change.place)
                }
            }
            return highest
        }
        let layers = clips.dropFirst(mainCount)
        _ = try peak(of: layers, atMost: Limits.layersAtOnce, "layers show") {
            $0.picture == nil ? 0 : 1
        }
        _ = try peak(of: layers, atMost: Limits.soundsAtOnce, "layers sound") {
            $0.sound == nil ? 0 : 1
        }
        pictures = try peak(of: clips, atMost: Limits.picturesAtOnce, "nested clips show") {
            $0.picture == nil ? 0 : 1 + ($0.film?.load.pictures ?? 0)
        }
        // Two main clips sound in a transition.
        sounds = try peak(of: clips, atMost: Limits.soundsAtOnce + 2, "nested clips sound") {
            $0.sound == nil ? 0 : $0.film?.load.sounds ?? 1
        }
        retimings =
            try clips.map(\.retimings).max().map { deepest in
                guard deepest > Limits.nestedRetimings else { return deepest }
                throw HalationError(
                    .limitExceeded,
                    "the sound of more than the limit of \(Limits.nestedRetimings) films, one "
                        + "inside another, is reversed or at another speed",
                    place: clips.first { $0.retimings == deepest }?.place)
            } ?? 0
        levels = clips.compactMap { $0.film.map { $0.load.levels + 1 } }.max() ?? 0
    }
}

extension PlacedClip {
    fileprivate var retimings: Int {
        guard let film, sound != nil, clip.speed != 0 else { return 0 }
        return film.load.retimings + (playsPlainly ? 0 : 1)
    }
}
