import HalationTestbed

@testable import Halation

/// Reads a preview's events as an editor would, and keeps what it has seen.
struct Viewer {
    let preview: Preview
    private var events: AsyncStream<PreviewEvent>.Iterator
    private(set) var sounds: [PreviewSound] = []
    private(set) var statuses: [PreviewStatus] = []
    private(set) var warnings: [HalationError] = []

    init(
        _ engine: CompositionEngine, _ composition: Composition, isPaced: Bool = true,
        loops: Bool = false
    ) {
        var settings = PreviewSettings()
        (settings.isPaced, settings.loops) = (isPaced, loops)
        preview = engine.preview(composition, settings: settings)
        events = preview.events.makeAsyncIterator()
    }

    mutating func next() async throws -> PreviewEvent {
        let event = try #require(await events.next())
        if let error = event.error { throw error }
        sounds += [event.sound].compactMap(\.self)
        statuses += [event.status].compactMap(\.self)
        warnings += [event.warning].compactMap(\.self)
        return event
    }

    mutating func frame(
        where test: (PreviewFrame) throws -> Bool = { _ in true }
    ) async throws -> PreviewFrame {
        while true {
            if let frame = try await next().frame, try test(frame) { return frame }
        }
    }

    /// Plays, and returns the frames that come before it pauses, or the first `count` of them.
    mutating func play(rate: Int = 1, count: Int = .max) async throws -> [PreviewFrame] {
        preview.play(rate: rate)
        var frames: [PreviewFrame] = []
        while frames.count < count, case let event = try await next(), event.status?.rate != 0 {
            frames += [event.frame].compactMap(\.self)
        }
        return frames
    }
}
