import HalationSound

extension PreviewWorkers {
    /// Mixes a few frames' sound at a time with the export's own mixer, and folds it to stereo.
    func mixSound() throws {
        var playing: (revision: Int, sound: FilmSound)?
        while true {
            let (frames, composition, revision, run): (Range<Int>, Composition, Int, Int) = try wait
            {
                state in
                state.soundJob.map {
                    .done(($0, state.composition, state.revision, state.playhead.run))
                } ?? .notYet
            }
            attempt(inRevision: revision) {
                let layout = composition.timeline.output.channels
                let sound =
                    try playing.flatMap { $0.revision == revision ? $0.sound : nil }
                    ?? FilmSound(
                        composition.sound, in: layout, warnings: metrics.warnings, group: group)
                playing = (revision, sound)
                let samples = try sound.read(composition.samples(of: frames))
                    .mixed(by: ChannelLayout.stereo.gains(of: layout.speakers)).values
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
