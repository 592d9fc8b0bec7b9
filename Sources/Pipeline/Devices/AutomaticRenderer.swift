import HalationCPU
import HalationCache
import HalationCore
import HalationPasses

/// Renders on the first of these that can: a hardware GPU, the CPU renderer, and software Vulkan.
package final class AutomaticRenderer: Renderer {
    private let cpu: CPURenderer
    private let gpu: Guarded<(any Renderer)?>
    /// Opened for the first shader that the CPU renderer cannot run.
    private let standIn = Guarded<(any Renderer)?>(nil)
    private let openStandIn: @Sendable () throws -> (any Renderer)?
    /// Says why a better GPU is not the one that renders.
    private let passedOver: HalationError?
    /// What the CPU renderer has turned down, since finding that out again can take seconds.
    private let refusals = Memo<[Program], Guarded<Unsupported?>>(capacity: 256)
    /// Whether the CPU was asked for by name, so that nothing may stand in for it.
    private let isCPUOnly: Bool

    package init(
        gpu: (any Renderer)?, isCPUOnly: Bool, cache: DiskCache, threads: Int,
        warning: HalationError? = nil,
        standIn: @escaping @Sendable () throws -> (any Renderer)? = { nil }
    ) {
        cpu = CPURenderer(cache: cache, threads: threads)
        self.gpu = Guarded(gpu)
        (self.isCPUOnly, passedOver, openStandIn) = (isCPUOnly, warning, standIn)
    }

    package var device: DeviceDescription { (gpu.current ?? cpu).device }
    package var concurrency: Int { (gpu.current ?? cpu).concurrency }

    package func makeExchange(forCUDA: Bool) -> (any FrameExchange)? {
        gpu.current?.makeExchange(forCUDA: forCUDA)
    }

    package func render(_ plan: FramePlan, from sources: [Frame]) throws -> Rendering {
        try render(plan, from: sources, into: nil)
    }

    package func render(
        _ plan: FramePlan, from sources: [Frame], into exchange: (any FrameExchange)?
    ) throws -> Rendering {
        let first = gpu.current
        var rendering: Rendering
        do {
            rendering =
                try first?.render(plan, from: sources, into: exchange)
                ?? renderWithoutGPU(plan, from: sources)
        } catch let error as HalationError
            where [.deviceFailed, .outOfMemory, .limitExceeded].contains(error.code)
        {
            guard let name = first?.device.name else { throw error }
            // A plan that is too large for the GPU says nothing of the next.
            let keepsGPU = error.code == .limitExceeded
            if !keepsGPU { gpu.withLock { $0 = nil } }
            rendering = try renderWithoutGPU(plan, from: sources)
            let outcome =
                keepsGPU
                ? "the CPU renders some frames" : "\(name) failed, so the CPU renders instead"
            rendering.warning = HalationError(.fallback, "\(outcome): \(error.message)")
        }
        rendering.warning = rendering.warning ?? passedOver
        return rendering
    }

    private func renderWithoutGPU(_ plan: FramePlan, from sources: [Frame]) throws -> Rendering {
        let refusal = refusals.value(for: plan.passes.map(\.program)) { Guarded(nil) }
        do {
            if let known = refusal.current { throw known }
            return try cpu.render(plan, from: sources)
        } catch let unsupported as Unsupported {
            let (renderer, warning) = try standIn(for: unsupported)
            // Other parameters may suit the CPU, so with no stand-in it is asked again.
            refusal.withLock { $0 = unsupported }
            var rendering = try renderer.render(plan, from: sources)
            rendering.warning = warning
            return rendering
        }
    }

    /// What `render` would warn of, found without drawing anything.
    package func warning(about plan: FramePlan) throws -> HalationError? {
        do {
            if gpu.current == nil { try cpu.check(plan) }
            return passedOver
        } catch let unsupported as Unsupported {
            return try standIn(for: unsupported).warning
        }
    }

    private func standIn(
        for unsupported: Unsupported
    ) throws -> (renderer: any Renderer, warning: HalationError) {
        let cause = "the CPU renderer cannot run a shader that uses \(unsupported.feature)"
        guard !isCPUOnly else {
            throw HalationError(.deviceUnavailable, "\(cause). Use --device auto or vulkan.")
        }
        return try standIn.withLock { opened in
            guard let renderer = opened ?? (try? openStandIn()) else {
                throw HalationError(
                    .deviceUnavailable,
                    "\(cause), and there is no Vulkan device. Install mesa-vulkan-drivers.")
            }
            opened = renderer
            return (
                renderer,
                HalationError(.fallback, "\(cause), so its frames go to \(renderer.device.name)")
            )
        }
    }
}
