extension PreviewCrew {
    /// Mixes the sound for a few frames at a time, with the export's own mixer.
    func mixSound() throws {
        var tape: Tape?
        while true {
            let (frames, composition, revision, run): (Range<Int>, Composition, Int, Int) = try wait
            {
                state in
                state.soundJob.map {
                    .done(($0, state.composition, state.revision, state.playhead.run))
                } ?? .notYet
            }
            attempt(inRevision: revision) {
                let ends = [frames.lowerBound, frames.upperBound].map(composition.sample)
                if tape?.revision != revision || tape?.position != ends[0] {
                    let mixer = SoundMixer(
                        composition.soundParts,
                        samples: ends[0]..<composition.sample(atFrame: composition.frameCount),
                        level: SoundMixer.Level(), log: log, group: group)
                    tape = Tape(mixer: mixer, revision: revision, position: ends[0])
                }
                let samples = try tape?.read(ends[1] - ends[0]) ?? []
                warn()
                // After an edit this block is still used, or a dragged slider would starve the
                // sound.
                state.withLock { state in
                    if state.playhead.run == run { state.add(samples, ofFrames: frames) }
                }
            }
        }
    }
}

/// A mixer's sound, in pieces of any length.
private struct Tape {
    var mixer: SoundMixer
    let revision: Int
    /// The film's sample that is read next.
    var position: Int
    var mixed: [Sound.Sample] = []

    /// Left and right by turns.
    mutating func read(_ count: Int) throws -> [Float] {
        while mixed.count < count, let block = try mixer.next() {
            mixed += block
        }
        let piece = Array(mixed.prefix(count))
        mixed.removeFirst(piece.count)
        position += count
        return piece.withUnsafeBytes { Array($0.bindMemory(to: Float.self)) }
    }
}
