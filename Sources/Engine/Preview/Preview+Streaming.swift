import FoundationEssentials

extension Preview {
    /// Plays into a pipe, a device or standard output, as uncompressed picture and sound in NUT,
    /// until the film ends, or the preview or the pipe is closed. It is the reader of `events`.
    ///
    /// `observer` is told each warning and each change of status, from one of the engine's threads.
    @discardableResult
    public func stream(
        to output: URL, observer: @escaping @Sendable (PreviewEvent) -> Void = { _ in }
    ) async throws -> ExportReport {
        try await withTaskCancellationHandler {
            try await onDedicatedThread("stream") { [self] group in
                do {
                    try locating(file: output.outputName) {
                        try write(to: output, observer: observer)
                    }
                } catch is LiveStream.ReaderGone {
                    // Closing the player is how a preview usually ends.
                }
                try group.checkCancellation()
                return report
            }
        } onCancel: {
            close()
        }
    }

    /// What it has done so far.
    public var report: ExportReport {
        let state = workers.state.current
        var report = ExportReport()
        report.status = .done
        report.framesRendered = state.framesShown
        report.framesDropped = state.framesDropped
        report.frames = state.framesShown + state.framesDropped
        report.size = state.status(at: workers.now).size
        report.duration = state.composition.time(ofFrame: report.frames)
        report.seconds = workers.now
        report.device = try? workers.resources.renderer().device
        report.maxPassesPerFrame = workers.metrics.totals.passes
        report.stageSeconds = workers.metrics.totals.seconds
        report.warnings = workers.metrics.warnings.all
        return report
    }

    private func write(to output: URL, observer: (PreviewEvent) -> Void) throws {
        let isStandard = output == CompositionEngine.standardOutput
        guard try output.isStream() else {
            throw HalationError(
                .invalidSettings, "a preview goes to a pipe. To write a file, export.")
        }
        // A stream has one size. So an edit is laid out in it, and a lowered frame is enlarged.
        let film = try workers.state.withLock { state in
            let film = try state.composition.reduced(to: state.settings.size)
            state.settings.size = Resolution(film.size)
            return film
        }
        let stream = try LiveStream(
            at: isStandard ? "pipe:1" : "file:\(output.path)", format: film.format(.video),
            rate: film.fps)
        let renderer = try workers.resources.renderer()
        workers.state.withLock { $0.beginRun(at: $0.position, rate: 1) }
        while let event = workers.nextEvent(), event.status?.rate != 0 {
            if let error = event.error { throw error }
            let picture = try event.frame.map {
                try renderer.convert($0.still.frame, to: stream.format)
            }
            workers.state.withLock { $0.beginWrite(at: workers.now) }
            if let picture, let time = event.frame?.streamTime {
                try stream.write(picture, at: time)
            } else if let sound = event.sound {
                try stream.write(sound.samples, at: sound.streamTime)
            } else {
                observer(event)
            }
            workers.state.withLock { $0.endWrite(at: workers.now) }
        }
        try stream.finish()
    }
}
