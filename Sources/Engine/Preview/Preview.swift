/// A film that plays in real time, and can be scrubbed and edited while it does.
///
/// No command blocks. What comes of them arrives in `events`. A preview closes with the last
/// reference to it.
public final class Preview: Sendable {
    let workers: PreviewWorkers

    init(_ composition: Composition, settings: PreviewSettings, resources: EngineResources) {
        workers = PreviewWorkers(composition, settings: settings, resources: resources)
    }

    deinit {
        workers.close()
    }

    /// Frames when they are due, sound a little before that, and each change of status. There is
    /// to be one reader. A slow one loses frames, and cancelling its task closes the preview.
    public var events: AsyncStream<PreviewEvent> {
        AsyncStream { [self] in
            try? await onDedicatedThread("events") { [workers] _ in workers.nextEvent() }
        } onCancel: { [workers] in
            workers.close()
        }
    }

    /// Its rate, size and dropped frames at this moment.
    public var status: PreviewStatus { workers.state.current.status(at: workers.now) }

    /// Plays on from the frame that shows, or from the start if that is the last.
    ///
    /// A `rate` of 2 shows every second frame, and -1 plays in reverse. Only 1 has sound.
    public func play(rate: Int = 1) {
        let rate = rate.clamped(to: -1_000...1_000)
        workers.state.withLock { state in
            guard rate != state.playhead.rate else { return }
            let isAtEnd = rate > 0 && state.position == state.composition.frameCount - 1
            state.beginRun(at: isAtEnd ? 0 : state.position, rate: rate)
        }
    }

    /// Stops on the frame that shows.
    public func pause() {
        play(rate: 0)
    }

    /// Goes to the frame that is on screen at a time, or to the nearest end of the film. If it is
    /// playing, it plays on from there. Any earlier seek that is still decoding is given up.
    public func seek(to time: Time) {
        workers.state.withLock { state in
            let last = state.composition.frameCount - 1
            let frame = (try? state.composition.frame(at: time)) ?? (time < 0 ? 0 : last)
            state.beginRun(at: frame, rate: state.playhead.rate)
        }
    }

    /// Pauses, this many frames on or back.
    public func step(by frames: Int) {
        workers.state.withLock { state in
            let count = state.composition.frameCount
            state.beginRun(at: state.position + frames.clamped(to: -count...count), rate: 0)
        }
    }

    /// Swaps in an edited film at the same time, without stopping.
    public func replace(with composition: Composition) {
        workers.state.withLock { $0.replace(with: composition) }
    }

    /// Says which time of the film the loudspeaker is playing, so that the picture follows the
    /// sound. `run` is that of the block being heard. Without this, the system's clock leads.
    public func soundReached(_ time: Time, inRun run: Int) {
        workers.state.withLock { $0.follow(soundAt: time, inRun: run, now: workers.now) }
    }

    /// Ends the events and frees the sources.
    public func close() {
        workers.close()
    }
}
