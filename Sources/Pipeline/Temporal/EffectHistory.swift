import HalationCache
import HalationCore
import HalationPasses
import HalationPlanning

/// What one effect over time has been given and has left: a sliding window of its input, each
/// frame of which is drawn once, and its runs of feedback.
final class EffectHistory {
    /// How far a run of feedback has come.
    private struct Run {
        var frame: Int
        var previous: [String: any PassBuffer] = [:]
        var current: [String: any PassBuffer] = [:]
        var fidelity = Fidelity()
    }

    private let effect: TemporalEffect
    private let environment: FramePipeline.Environment
    private let checkpoints: Checkpoints?
    private let inputs: FramePipeline
    private let feedback: FramePipeline
    private var window: [Int: (input: KeptInput, fidelity: Fidelity)] = [:]
    /// By the frames that they start with. There are two where the next block's is warming up.
    private var runs: [Int: Run] = [:]

    /// The most frames that a viewer waits for.
    private static let shortWarmUp = 8

    init(of effect: TemporalEffect, digest: Digest, in environment: FramePipeline.Environment) {
        (self.effect, self.environment) = (effect, environment)
        checkpoints =
            effect.remembersAll ? Checkpoints(of: digest, resources: environment.resources) : nil
        (inputs, feedback) = (FramePipeline(in: environment), FramePipeline(in: environment))
    }

    func close() {
        inputs.close()
        feedback.close()
    }

    /// Blocks until all is drawn that the effect needs for a frame.
    func past(
        for request: TemporalRequest, on course: FramePipeline.Course
    ) throws -> (past: EffectPast, fidelity: Fidelity) {
        let frame = request.frame
        guard let start = effect.runStart(ofFrame: frame) else {
            return try neighbours(of: frame, for: request, on: course)
        }
        var run = try startingPoint(for: request, start: start)
        let next = (frame / effect.blockLength + 1) * effect.blockLength
        // Warming the next block's run up on the way spares going back for its frames.
        let nextStart =
            request.direction > 0 && next < effect.frameCount ? effect.runStart(ofFrame: next) : nil
        runs = runs.filter { $0.key == nextStart && $0.key != start }
        runs[start] = run
        while run.frame < frame {
            try course.interruption()
            if let nextStart, nextStart != start, nextStart == run.frame + 1 {
                runs[nextStart] = Run(frame: run.frame)
            }
            try advance(from: run.frame, for: request, on: course)
            run = runs[start] ?? run
        }
        var (past, fidelity) = try neighbours(of: frame, for: request, on: course)
        (past.previous, past.current) = (run.previous, run.current)
        fidelity.formUnion(run.fidelity)
        return (past, fidelity)
    }

    /// The latest state from which a frame is reached. For a viewer, that may be one that is only
    /// like it.
    private func startingPoint(for request: TemporalRequest, start: Int) throws -> Run {
        let (frame, length) = (request.frame, effect.blockLength)
        let own = runs[start].flatMap { $0.frame <= frame ? $0 : nil } ?? Run(frame: start - 1)
        let earliest = environment.mayApproximate ? frame - Self.shortWarmUp : -1
        for edge in stride(from: frame / length * length - 1, to: own.frame, by: -length)
        where edge >= earliest {
            if let kept = checkpoints?.load(after: edge) { return Run(frame: edge, current: kept) }
        }
        guard own.frame < earliest else { return own }
        // A player that has dropped frames goes on from what it has.
        var run = Run(frame: earliest, fidelity: .approximate)
        if request.direction != 0, let latest = runs.values.max(by: { $0.frame < $1.frame }) {
            (run.frame, run.current) = (frame - 1, latest.current)
        }
        return run
    }

    /// Takes each run that stands at a frame to the next.
    private func advance(
        from last: Int, for request: TemporalRequest, on course: FramePipeline.Course
    ) throws {
        let frame = last + 1
        var (past, fidelity) = try neighbours(of: frame, for: request, on: course)
        let given = try feedback.inputs(
            ofFrame: frame, in: effect.feedback,
            on: self.course(for: request, reach: 0, like: course))
        fidelity.formUnion(given.fidelity)
        for (start, run) in runs where run.frame == last {
            past.previous = run.current
            let kept = try environment.keep(given.feedbackJob(after: past))
            let next = Run(
                frame: frame, previous: run.current,
                current: Dictionary(uniqueKeysWithValues: zip(effect.file.feedbackNames, kept)),
                fidelity: run.fidelity.union(fidelity))
            runs[start] = next
            if (frame + 1) % effect.blockLength == 0, next.fidelity.isEmpty {
                checkpoints?.store(next.current, after: frame)
            }
        }
    }

    private func neighbours(
        of frame: Int, for request: TemporalRequest, on course: FramePipeline.Course
    ) throws -> (past: EffectPast, fidelity: Fidelity) {
        let (wanted, offsets) = (effect.window(around: frame), effect.file.frames)
        window = window.filter { offsets.contains($0.key - frame) }
        let own = self.course(for: request, reach: offsets.upperBound, like: course)
        var (past, fidelity) = (EffectPast(), Fidelity())
        for (offset, number) in own.step < 0 ? wanted.reversed() : wanted {
            let kept = try window[number] ?? input(ofFrame: number, on: own)
            window[number] = kept
            past.inputs[offset] = kept.input
            fidelity.formUnion(kept.fidelity)
        }
        return (past, fidelity)
    }

    private func input(
        ofFrame frame: Int, on course: FramePipeline.Course
    ) throws -> (input: KeptInput, fidelity: Fidelity) {
        try course.interruption()
        let given = try inputs.inputs(ofFrame: frame, in: effect.input, on: course)
        let (job, input) = try given.inputJob()
        return (input(try environment.keep(job)[0]), given.fidelity)
    }

    /// Frame by frame to the clip's end, or for a frame that stands only `reach` past that one.
    private func course(
        for request: TemporalRequest, reach: Int, like outer: FramePipeline.Course
    ) -> FramePipeline.Course {
        let step = request.direction < 0 && effect.file.memory == nil ? -1 : 1
        let end = request.direction == 0 ? request.frame + reach + 1 : effect.frameCount
        let frames = 0..<min(end, effect.frameCount)
        return FramePipeline.Course(
            step: step, run: outer.run, next: { frames.contains($0 + step) ? $0 + step : nil },
            interruption: outer.interruption)
    }
}
