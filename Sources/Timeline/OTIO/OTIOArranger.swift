import FoundationEssentials
import HalationCore

/// Makes main clips of the lowest lane of pictures, and layers of all other pieces.
struct OTIOArranger {
    private(set) var clips: [Clip] = []
    private(set) var layers: [Clip] = []

    private let fps: Rational
    /// The frame at which each main clip with an `id` starts.
    private var starts: [String: Int] = [:]

    /// `pieces` are listed from the bottom up.
    init(_ pieces: [OTIOPiece], frameCount: Int, fps: Rational) {
        self.fps = fps
        let mainLane = pieces.first { !$0.isSound }?.lane
        var pieces = pieces
        Self.matchFades(&pieces, mainLane: mainLane)
        var pictures = pieces.filter { !$0.isSound }
        let sounds = Self.pair(
            pieces.filter(\.isSound).withoutDuplicates(fps: fps), with: &pictures)
        addMain(pictures.filter { $0.lane == mainLane }, frameCount: frameCount)
        layers = (pictures.filter { $0.lane != mainLane } + sounds).map(layer)
    }

    /// Cuts each transition between two pieces down to where both have media.
    private static func matchFades(_ pieces: inout [OTIOPiece], mainLane: Int?) {
        let leaving = Dictionary(grouping: pieces.indices) { [pieces] in pieces[$0].joins.out }
        for over in pieces.indices {
            guard let join = pieces[over].joins.in,
                let under = leaving[join]?.last(where: { pieces[$0].lane == pieces[over].lane })
            else { continue }
            let overlap = pieces[under].frames.clamped(to: pieces[over].frames).count
            pieces[over].fade.in = overlap
            // Layers dissolve by the later one fading in. If the earlier faded out too, what is
            // under both would show through.
            let isLayer = !pieces[under].isSound && pieces[under].lane != mainLane
            pieces[under].fade.out = isLayer ? 0 : overlap
        }
    }

    /// Gives each picture the sound that plays exactly with it, and returns the other sounds.
    private static func pair(_ sounds: [OTIOPiece], with pictures: inout [OTIOPiece]) -> [OTIOPiece]
    {
        var silent = Dictionary(grouping: pictures.indices) { [pictures] in PairingKey(pictures[$0])
        }
        return sounds.compactMap { sound in
            guard silent[PairingKey(sound)]?.isEmpty == false,
                let index = silent[PairingKey(sound)]?.removeFirst()
            else {
                var sound = sound
                (sound.clip.video, sound.clip.audio) = (false, true)
                return sound
            }
            pictures[index].clip.audio = true
            return nil
        }
    }

    private mutating func addMain(_ pieces: [OTIOPiece], frameCount: Int) {
        // A track that plays in reverse lists its pieces from last to first.
        let pieces = pieces.sorted { $0.frames.lowerBound < $1.frames.lowerBound }
        var end = 0
        for (index, piece) in pieces.enumerated() {
            addGap(frames: piece.frames.lowerBound - end)
            let overlap = end - piece.frames.lowerBound
            let next = pieces.dropFirst(index + 1).first
            let isTakenOver = next?.frames.overlaps(piece.frames) == true
            var clip = timed(
                piece, fade: (overlap > 0 ? 0 : piece.fade.in, isTakenOver ? 0 : piece.fade.out))
            if overlap > 0 {
                clip.transition = piece.transition ?? Transition("dissolve")
                clip.transition?.duration = time(overlap)
            }
            // Another editor may have split a clip, or moved a layer down.
            (clip.attach, clip.duck, clip.voice) = (nil, 0, false)
            if let id = clip.id, starts[id] != nil { clip.id = nil }
            if let id = clip.id { starts[id] = piece.frames.lowerBound }
            clips.append(clip)
            end = piece.frames.upperBound
        }
        addGap(frames: frameCount - end)
    }

    private mutating func addGap(frames: Int) {
        if frames > 0 { clips.append(Clip(color: .transparent, duration: time(frames))) }
    }

    private func layer(_ piece: OTIOPiece) -> Clip {
        var clip = timed(piece, fade: piece.fade)
        (clip.audioLead, clip.audioTail) = (0, 0)
        let base = clip.attach.flatMap { starts[$0] }
        if base == nil { clip.attach = nil }
        clip.at = time(piece.frames.lowerBound - (base ?? 0))
        return clip
    }

    private func timed(_ piece: OTIOPiece, fade: (in: Int, out: Int)) -> Clip {
        var clip = piece.clip
        clip.duration = time(piece.frames.count)
        if fade.in > 0 { clip.fadeIn = time(fade.in) }
        if fade.out > 0 { clip.fadeOut = time(fade.out) }
        return clip
    }

    private func time(_ frames: Int) -> Time { Rational(frames) / fps }
}

/// All that a picture and a sound must share to be one clip.
private struct PairingKey: Hashable {
    let source: URL?
    let timeline: Timeline?
    let start: Time
    let speed: Rational
    let isReversed: Bool
    let frames: Range<Int>
    let fades: SIMD2<Int>

    init(_ piece: OTIOPiece) {
        (source, timeline, start) = (piece.clip.source, piece.clip.timeline, piece.clip.in)
        (speed, isReversed) = (piece.clip.speed, piece.clip.reverse)
        (frames, fades) = (piece.frames, SIMD2(piece.fade.in, piece.fade.out))
    }
}
