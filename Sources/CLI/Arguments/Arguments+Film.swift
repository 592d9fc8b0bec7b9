import FoundationEssentials
import Glibc
import HalationProjects

extension Arguments {
    /// The film that the inputs and the options of `OptionGroup.film` describe.
    func composition(
        of given: Timeline? = nil, on engine: CompositionEngine
    ) async throws -> Composition {
        let size = try resolution()
        let timeline = if let given { given } else { try await timeline(on: engine) }
        return try await engine.build(
            applyingSourceOptions(to: applyingOptions(to: timeline), on: engine), size: size)
    }

    /// What the inputs describe, before any option but `--trim`.
    func timeline(on engine: CompositionEngine) async throws -> Timeline {
        try await has(.project) ? projectTimeline(on: engine) : inputs(on: engine)
    }

    /// The text on standard input. It can be read only once, and several outputs may ask for it.
    static let standardInput = Result {
        try String(readingToEndOf: STDIN_FILENO, limit: Limits.timelineBytes)
    }

    /// The operand that is a timeline, if there is one.
    var timelineOperand: String? {
        operands.first { $0 == "-" || URL(typed: $0).isTimeline }
    }

    private func applyingOptions(to original: Timeline) throws -> Timeline {
        var timeline = original
        // A path that is typed counts from here, and not from the timeline's folder.
        let here = URL.workingFolder
        let effects = try all(.effect) { try Effect(parsing: $0).withPaths(from: here) }
        let transition = try value(.transition) {
            try Transition(parsing: $0).withPaths(from: here)
        }
        let fit: Fit? = try choice(.fit)
        let track = try parsed(.audioTrack, "a track's number, from 0") {
            UInt16($0.trimmed).map(Int.init)
        }
        for index in timeline.clips.indices {
            if let track, timeline.clips[index].source?.isTimeline == false {
                (timeline.clips[index].audioTrack, timeline.clips[index].channels) = (track, nil)
            }
            timeline.clips[index].effects += effects
            if let fit { timeline.clips[index].fit = fit }
            if let transition, index > 0 { timeline.clips[index].transition = transition }
        }
        timeline.output.fps =
            try parsed(.fps, "a frame rate, such as 25 or 30000/1001", Rational.init)
            ?? timeline.output.fps
        timeline.output.color = try choice(.color) ?? timeline.output.color
        timeline.output.channels = try choice(.channels) ?? timeline.output.channels
        timeline.output.audioEffects += try all(.audioEffect) { try Effect(parsing: $0) }
        timeline.output.timecode = self[.timecode] ?? timeline.output.timecode
        return timeline
    }

    /// Applies `--stabilize` to videos, and `--camera` and `--input-lut` to sources that are not
    /// HDR, so that a phone's clip among log ones is left as it is.
    private func applyingSourceOptions(
        to original: Timeline, on engine: CompositionEngine
    ) async throws -> Timeline {
        let (lut, camera): (URL?, Camera?) = (url(.inputLut), try choice(.camera))
        guard lut != nil || camera != nil || has(.stabilize) else { return original }
        var timeline = original
        for (index, clip) in original.clips.enumerated() {
            // A source that cannot be read is reported when the film is built.
            guard let url = clip.source, let video = try? await engine.probe(url).video else {
                continue
            }
            if has(.stabilize), video.fps != nil {
                timeline.clips[index].stabilize = clip.stabilize ?? Stabilization()
            }
            guard lut != nil || camera != nil, !(clip.sourceColor.transfer ?? video.transfer).isHDR
            else { continue }
            (timeline.clips[index].inputLut, timeline.clips[index].sourceColor.camera) = (
                lut, camera
            )
        }
        return timeline
    }

    private func projectTimeline(on engine: CompositionEngine) async throws -> Timeline {
        guard let name = self[.project], operands.isEmpty, !has(.trim) else {
            throw HalationError(
                .usage, "--project must be the only input. For part of it, use --range.")
        }
        let library = try await ProjectLibrary(engine: engine)
        let project = try await library.project(named: name)
        var timeline = project.timeline
        timeline.title = timeline.title ?? project.title
        timeline.fileName = "project \(project.title.quoted)"
        guard !timeline.clips.isEmpty else {
            throw HalationError(
                .invalidValue, "it has no clips. `halation project import` adds some.",
                file: timeline.fileName)
        }
        return timeline
    }

    private func inputs(on engine: CompositionEngine) async throws -> Timeline {
        let trims = try all(.trim, TimeSpan.init)
        guard !operands.isEmpty else {
            throw HalationError(.usage, "name a timeline, or the media files or folder to join")
        }
        guard let name = timelineOperand else {
            let sources = operands.map(URL.init(typed:))
            guard !trims.isEmpty else { return try await engine.timeline(joining: sources) }
            guard sources.count == 1 else {
                throw HalationError(
                    .usage, "--trim works on one media file. To trim several, use a timeline.")
            }
            let clips = trims.map { trim in
                var clip = Clip(source: sources[0])
                clip.trim(from: trim.start, to: trim.end)
                return clip
            }
            return Timeline(clips: clips)
        }
        guard operands.count == 1 else {
            throw HalationError(
                .usage,
                "a timeline must be the only input. "
                    + "To join it to others, make it a clip's \"source\"."
            )
        }
        guard trims.isEmpty else {
            throw HalationError(
                .usage, "--trim works on a media file. For part of a timeline, use --range.")
        }
        guard name == "-" else { return try Timeline(contentsOf: URL(typed: name)) }
        return try locating(file: "standard input") {
            let text = try Self.standardInput.get()
            var timeline = try Timeline(json: text, folder: url(.baseDir) ?? .currentDirectory())
            timeline.fileName = "standard input"
            return timeline
        }
    }
}
