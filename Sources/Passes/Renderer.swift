import HalationCore

/// Something that carries out frame plans.
package protocol Renderer: AnyObject, Sendable {
    var device: DeviceDescription { get }

    /// How many calls to `render` at once keep the device busy.
    var concurrency: Int { get }

    /// Makes a frame, and blocks until it is done. Several threads may call this at once.
    func render(_ plan: FramePlan, from sources: [Frame]) throws -> Rendering

    /// The same, but the frame stays resident if `exchange` is still on the renderer's device.
    func render(
        _ plan: FramePlan, from sources: [Frame], into exchange: (any FrameExchange)?
    ) throws -> Rendering

    /// A place for one job's resident frames, or nil if it renders in host memory.
    func makeExchange(forCUDA: Bool) -> (any FrameExchange)?
}

extension Renderer {
    package func render(
        _ plan: FramePlan, from sources: [Frame], into exchange: (any FrameExchange)?
    ) throws -> Rendering {
        try render(plan, from: sources)
    }

    package func makeExchange(forCUDA: Bool) -> (any FrameExchange)? { nil }
}

/// A finished frame, and the seconds that each stage spent on it.
package struct Rendering: Sendable {
    package var frame: Frame
    /// One for each of the passes that the plan keeps.
    package var kept: [any PassBuffer] = []
    package var upload = 0.0
    package var effects = 0.0
    package var download = 0.0
    /// Says so if another device than the expected one made it.
    package var warning: HalationError?

    package init(frame: Frame) {
        self.frame = frame
    }
}

extension HalationError {
    package static func shaderTimeout(after limit: Duration) -> HalationError {
        HalationError(
            .shaderTimeout,
            "one frame's shaders ran past the limit of \(limit.seconds.formatted(upTo: 1)) s. "
                + "Look for a loop that never ends.")
    }
}
