import HalationTestbed

/// A folder with three small pictures, on which effects are tried through an engine.
struct Bench {
    static let size = Size(16, 8)
    static let devices = [TestDevice.vulkan, .quickest]

    let workspace: Workspace
    /// The pictures in `clip.pam`, `next.pam` and `image.pam`, of which the last is 4 by 3.
    let clip: Frame
    let next: Frame
    let image: Frame

    init() throws {
        workspace = try Workspace()
        (clip, next) = (try .noise(Self.size, seed: 1), try .noise(Self.size, seed: 2))
        image = try .noise(Size(4, 3), seed: 3)
        for (name, frame) in [("clip", clip), ("next", next), ("image", image)] {
            try save(frame, as: name + ".pam")
        }
    }

    /// Netpbm's format is a few words and then the bytes, so it takes no encoder.
    func save(_ frame: Frame, as name: String) throws {
        let size = frame.format.size
        let header =
            "P7\n# libav knows the format by this comment.\nWIDTH \(size.width)\nHEIGHT \(size.height)\nDEPTH 4\nMAXVAL 255\n"
            + "TUPLTYPE RGB_ALPHA\nENDHDR\n"
        let bytes = size.places.flatMap { x, y in
            (0..<4).map { UInt8((frame[x, y][$0] * 255).rounded()) }
        }
        try workspace.write(name, bytes: Array(header.utf8) + bytes)
    }

    /// The clip through effects that are written as on the command line, at 10 frames a second.
    func timeline(_ effects: [String]) throws -> Timeline {
        var timeline = Timeline(
            output: Output(fps: 10),
            clips: [
                Clip(
                    source: workspace["clip.pam"],
                    effects: try effects.map { try Effect(parsing: $0) })
            ])
        timeline.folder = workspace.folder
        return timeline
    }

    func build(_ effects: String...) async throws -> Composition {
        try await TestDevice.quickest.engine().build(timeline(effects))
    }

    func render(
        _ effects: String..., at time: Time = 0, on device: TestDevice
    ) async throws -> Frame {
        try await render(timeline(effects), at: time, on: device)
    }

    /// The frame of a transition from the clip to the next whose progress is 0.25.
    func render(transition: String, on device: TestDevice) async throws -> Frame {
        var timeline = try timeline([])
        timeline.clips.append(Clip(source: workspace["next.pam"]))
        timeline.clips[1].transition = try Transition(parsing: transition)
        return try await render(timeline, at: 4.2, on: device)
    }

    func render(_ timeline: Timeline, at time: Time, on device: TestDevice) async throws -> Frame {
        try await render(timeline, at: time, with: device.engine())
    }

    func render(
        _ timeline: Timeline, at time: Time, with engine: CompositionEngine
    ) async throws -> Frame {
        let still = try await engine.frame(of: engine.build(timeline), at: time)
        let bytes = try still.rgba()
        return try Frame.picture(still.size, hasAlpha: true) { x, y in
            RGBA((0..<4).map { Double(bytes[4 * (y * still.size.width + x) + $0]) / 255 })
        }
    }
}
