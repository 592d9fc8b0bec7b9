/// All that a preview's threads and its reader share. It does no work and reads no clock, so that
/// its rules can be tested with made-up times. `now` is always in seconds.
struct PreviewState {
    /// A frame to draw.
    struct Job {
        let composition: Composition
        let size: Resolution
        let form: PictureForm
        let frame: Int
        let tick: Int
        /// The first tick that was not drawn, which is `tick` unless some are left out.
        let follows: Int
        let playhead: Playhead
        /// It is out of date once the state has another revision.
        let revision: Int

        var rate: Int { playhead.rate }
        var run: Int { playhead.run }
    }

    var settings: PreviewSettings
    private(set) var composition: Composition
    private(set) var playhead: Playhead
    /// It goes up with each run and each edit.
    private(set) var revision = 0
    var adaptation = AdaptiveResolution()
    var isClosed = false
    /// Warnings and errors that wait for the reader.
    var notices: [PreviewEvent] = []
    var proxyFraction = 1.0
    /// The latest frame to have been drawn.
    private(set) var drawn: (job: Job, isExact: Bool, at: Double)?
    /// The originals of a paused frame, once they are decoded.
    var originals: (job: Job, inputs: FrameInputs)?

    /// The frames that are drawn and wait for their ticks, and the next tick to draw.
    private var ready: [(tick: Int, frame: PreviewFrame)] = []
    private var nextTick = 0
    /// The same for sound, of which there is a block for every few ticks.
    private var sounds: [(tick: Int, sound: PreviewSound)] = []
    private(set) var nextSoundTick = 0
    /// What the reader has had.
    private var shown = (tick: -1, frame: 0)
    private var told: PreviewStatus?
    private(set) var framesShown = 0
    private(set) var framesDropped = 0
    private var standstill = Double.infinity
    /// The stream's time at the run's tick 0, and where all that the reader has had ends.
    private var stream: (start: Time, end: Time) = (0, 0)

    /// A third of a second at 30 fps, which outlasts opening a source or compiling a shader.
    private static let framesAhead = 10

    init(_ composition: Composition, settings: PreviewSettings) {
        self.composition = composition
        self.settings = settings
        playhead = Playhead(
            frameCount: composition.frameCount, fps: composition.fps, loops: settings.loops)
    }

    /// The frame that is on screen, or that a seek is about to put there.
    var position: Int { shown.frame }

    // MARK: Commands

    mutating func beginRun(at frame: Int, rate: Int) {
        playhead.beginRun(at: frame, rate: rate)
        revision += 1
        (ready, nextTick, sounds, nextSoundTick) = ([], 0, [], 0)
        shown = (-1, playhead.frame(atTick: 0) ?? 0)
        stream.start = stream.end
    }

    mutating func replace(with edited: Composition) {
        let (time, rate) = (composition.time(ofFrame: position), playhead.rate)
        defer { composition = edited }
        guard edited.fps == playhead.fps, rate != 0, playhead.start != nil else {
            playhead.change(frameCount: edited.frameCount, fps: edited.fps)
            return beginRun(at: (time * edited.fps).rounded, rate: rate)
        }
        // Two frames of the old film cover the time that the first of the new one takes.
        if ready.count > 2 { nextTick = ready[2].tick }
        ready = Array(ready.prefix(2))
        playhead.carryOn(from: min(nextTick, playhead.lastTick), frameCount: edited.frameCount)
        revision += 1
    }

    mutating func follow(soundAt time: Time, inRun run: Int, now: Double) {
        if run == playhead.run, time >= 0, time <= composition.duration {
            playhead.follow(soundAt: time.seconds, now: now)
        }
    }

    /// Says that the reader starts to hand something on. If that takes long, it waits for a player
    /// that is starting or paused, and the clock stands until `endWrite`.
    mutating func beginWrite(at now: Double) {
        standstill = now + 0.1
    }

    mutating func endWrite(at now: Double) {
        playhead.start = playhead.start.map { $0 + max(now - standstill, 0) }
        standstill = .infinity
    }

    /// Pauses without drawing anything, since that would only fail again.
    mutating func fail(with error: HalationError, inRevision failed: Int) {
        guard failed == revision else { return }
        beginRun(at: position, rate: 0)
        nextTick = 1
        notices = notices.suffix(16) + [PreviewEvent(error: error)]
    }

    // MARK: Drawing

    /// The size that frames are drawn at now.
    var resolution: Resolution {
        guard playhead.rate != 0, adaptation.scale < 1 else { return settings.size }
        let full = ((try? composition.reduced(to: settings.size)) ?? composition).size.vector
        let halves = SIMD2<Int>(full * adaptation.scale / 2, rounding: .toNearestOrAwayFromZero)
        return Resolution(Size(pointwiseMax(halves, .one) &* 2))
    }

    /// The next frame that can still be in time, if there is room for it.
    func job(at now: Double) -> Job? {
        guard ready.count < Self.framesAhead, nextTick <= playhead.lastTick else { return nil }
        let now = min(now, standstill)
        let due = settings.isPaced && playhead.start != nil ? playhead.tick(at: now) + 1 : 0
        let tick = max(nextTick, min(due, playhead.lastTick))
        guard let frame = playhead.frame(atTick: tick) else { return nil }
        return Job(
            composition: composition, size: resolution, form: settings.form, frame: frame,
            tick: tick, follows: nextTick,
            playhead: playhead, revision: revision)
    }

    /// Queues a frame. One that a seek or an edit has overtaken is still better than none, where it
    /// fits: otherwise a hand that keeps moving would never see anything.
    mutating func finish(_ job: Job, with frame: PreviewFrame, at now: Double) {
        var frame = frame
        frame.streamTime = streamTime(ofTick: job.tick)
        drawn = (job, !frame.isFromProxies && !frame.isApproximate, now)
        if job.rate == 0, playhead.rate == 0 {
            ready = [(0, frame)]
            if job.revision == revision { nextTick = 1 }
        } else if job.run == playhead.run, job.follows == nextTick {
            ready.append((job.tick, frame))
            nextTick = job.tick + 1
            // A few frames in hand keep the start smooth.
            if playhead.start == nil, nextTick > min(3, playhead.lastTick) {
                playhead.start = min(now, standstill)
            }
        }
    }

    // MARK: Sound

    /// A block lasts at least a frame, and one of more than ten seconds would be too large.
    private var hasSound: Bool { playhead.rate == 1 && playhead.fps >= 0.1 }

    /// The film's frames whose sound is to be mixed next, if any is wanted yet.
    var soundJob: Range<Int>? {
        guard hasSound, sounds.count < 2,
            let frame = playhead.frame(atTick: nextSoundTick)
        else { return nil }
        let length = max((playhead.fps / 12).rounded, 1)
        return frame..<min(frame + length, playhead.frameCount)
    }

    mutating func add(_ samples: [Float], ofFrames frames: Range<Int>) {
        let sound = PreviewSound(
            time: composition.time(ofFrame: frames.lowerBound), samples: samples, run: playhead.run,
            streamTime: streamTime(ofTick: nextSoundTick))
        sounds.append((nextSoundTick, sound))
        nextSoundTick += frames.count
    }

    private func streamTime(ofTick tick: Int) -> Time {
        stream.start + Rational(tick) / playhead.fps
    }

    // MARK: Reading

    /// What the reader is to have now.
    mutating func nextEvent(at now: Double) -> Attempt<PreviewEvent> {
        if !notices.isEmpty { return .done(notices.removeFirst()) }
        let end =
            playhead.rate != 0 && shown.tick >= playhead.lastTick
            ? wait(for: shown.tick + 1, now) : nil
        if let end, end <= 0,
            !hasSound || (sounds.first?.tick ?? nextSoundTick) > playhead.lastTick
        {
            beginRun(at: position, rate: 0)
        }
        if case let status = status(at: now), status != told {
            told = status
            return .done(PreviewEvent(status: status))
        }
        let (forSound, forFrame) = (waitForSound(now), waitForFrame(now))
        if let forSound, forSound <= 0 {
            let sound = sounds.removeFirst().sound
            stream.end = max(
                stream.end, sound.streamTime + Rational(sound.samples.count / 2, Sound.rate))
            return .done(PreviewEvent(sound: sound))
        }
        if let forFrame, forFrame <= 0 { return .done(PreviewEvent(frame: takeFrame(at: now))) }
        let waits = [forSound, forFrame, end, told?.isBehind == true ? 0.25 : nil]
        return waits.compactMap(\.self).filter { $0 > 0 }.min().map(Attempt.notFor) ?? .notYet
    }

    private func wait(for tick: Int, _ now: Double) -> Double? {
        settings.isPaced ? playhead.wait(for: tick, at: now) : 0
    }

    private func waitForSound(_ now: Double) -> Double? {
        guard let tick = sounds.first?.tick else { return nil }
        guard settings.isPaced else { return tick <= shown.tick + 1 ? 0 : nil }
        return playhead.wait(for: tick, at: now).map { $0 - settings.soundLead }
    }

    private func waitForFrame(_ now: Double) -> Double? {
        guard let tick = ready.first?.tick else { return nil }
        // A run's first frame shows while the others are drawn.
        guard playhead.rate != 0, tick > 0 else { return 0 }
        return settings.isPaced || !hasSound || nextSoundTick > tick
            ? wait(for: tick, now) : nil
    }

    /// The latest frame that is due. Any before it are dropped.
    private mutating func takeFrame(at now: Double) -> PreviewFrame {
        while settings.isPaced, ready.count > 1, ready[1].tick <= playhead.tick(at: now) {
            ready.removeFirst()
        }
        let (tick, frame) = ready.removeFirst()
        guard playhead.rate != 0 else { return frame }
        framesShown += 1
        framesDropped += tick - shown.tick - 1
        adaptation.noteLate(tick - shown.tick - 1, at: now)
        shown = (tick, min(frame.number, playhead.frameCount - 1))
        stream.end = max(stream.end, streamTime(ofTick: tick + 1))
        return frame
    }

    func status(at now: Double) -> PreviewStatus {
        PreviewStatus(
            rate: playhead.rate, run: playhead.run,
            isBehind: playhead.rate != 0 && adaptation.isBehind(at: now),
            size: ((try? composition.reduced(to: resolution)) ?? composition).size,
            framesDropped: framesDropped, proxyFraction: proxyFraction)
    }
}
