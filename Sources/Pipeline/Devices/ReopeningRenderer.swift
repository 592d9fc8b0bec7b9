import HalationCore
import HalationPasses

/// Opens a GPU again once it has been lost, as it is when any program makes the kernel reset it.
package final class ReopeningRenderer: Renderer {
    private let open: @Sendable () throws -> any Renderer
    private let state: Guarded<(renderer: any Renderer, reopeningsLeft: Int)>

    /// The fault may be one of Halation's own shaders, and each loss freezes the desktop.
    private static let maxReopenings = 3

    package init(open: @escaping @Sendable () throws -> any Renderer) throws {
        self.open = open
        state = Guarded((try open(), Self.maxReopenings))
    }

    package var device: DeviceDescription { state.current.renderer.device }
    package var concurrency: Int { state.current.renderer.concurrency }

    package func makeExchange(forCUDA: Bool) -> (any FrameExchange)? {
        state.current.renderer.makeExchange(forCUDA: forCUDA)
    }

    package func render(_ plan: FramePlan, from sources: [Frame]) throws -> Rendering {
        try render(plan, from: sources, into: nil)
    }

    package func render(
        _ plan: FramePlan, from sources: [Frame], into exchange: (any FrameExchange)?
    ) throws -> Rendering {
        let first = state.current.renderer
        do {
            return try first.render(plan, from: sources, into: exchange)
        } catch let error as HalationError where [.deviceFailed, .outOfMemory].contains(error.code)
        {
            guard let second = successor(of: first) else { throw error }
            var rendering = try second.render(plan, from: sources, into: exchange)
            rendering.warning = HalationError(
                .fallback, "\(first.device.name) failed, and was opened again")
            return rendering
        }
    }

    /// All the frames in flight fail together, and the first of them opens it for the rest.
    private func successor(of failed: any Renderer) -> (any Renderer)? {
        state.withLock { state in
            guard state.renderer === failed else { return state.renderer }
            guard state.reopeningsLeft > 0, let fresh = try? open() else { return nil }
            state = (fresh, state.reopeningsLeft - 1)
            return fresh
        }
    }
}
