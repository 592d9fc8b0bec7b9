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

extension Still {
    /// The number that a frame of `Workspace.numbered` shows.
    func number() throws -> Int {
        let pixels = try rgba()
        return (0..<16).reduce(0) { number, bit in
            let (x, y) = ((bit % 4 * 2 + 1) * size.width / 8, (bit / 4 * 2 + 1) * size.height / 8)
            return number | (pixels[(y * size.width + x) * 4 + 1] > 128 ? 1 << bit : 0)
        }
    }
}

extension Workspace {
    /// An engine with a cache of its own in the folder.
    func engine(renderer: (any Renderer)? = nil, cacheSize: Int? = nil) throws -> CompositionEngine
    {
        var settings = EngineSettings()
        (settings.cacheFolder, settings.cacheSize) = (self["cache"], cacheSize)
        return CompositionEngine(settings, renderer: try renderer ?? TestDevice.quickest.renderer())
    }

    /// The files in one section of that cache, as paths from the folder.
    func cached(_ section: String) -> [String] {
        let folder = "cache/files-v1/\(section)"
        let names = try? FileManager.default.contentsOfDirectory(atPath: self[folder].path)
        return (names ?? []).map { "\(folder)/\($0)" }
    }

    /// The PSNR of one picture against another that FFmpeg scales to its size.
    func decibels(of first: String, against second: String) throws -> Double {
        let size = try facts(first)
        let scale = "scale=\(size["width"] ?? ""):\(size["height"] ?? ""):flags=bicubic"
        let pairs = try zip(pixels(first, as: "rgb24"), pixels(second, as: "rgb24", filter: scale))
        var (sum, count) = (0, 0)
        for (one, other) in pairs {
            sum += (Int(one) - Int(other)) * (Int(one) - Int(other))
            count += 1
        }
        return 10 * log10(255 * 255 * Double(count) / Double(sum))
    }
}
