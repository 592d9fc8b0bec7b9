import HalationCPU
import HalationCache
import HalationCore
import HalationPasses
import HalationVulkan

/// Renders on the first of these that can: a hardware GPU, the CPU renderer, and software Vulkan.
package final class AutomaticRenderer: Renderer {
    private let cpu: CPURenderer
    private let cache: DiskCache
    private let gpu: Guarded<(any Renderer)?>
    /// Opened for the first shader that the CPU renderer cannot run.
    private let standIn = Guarded<(any Renderer)?>(nil)
    /// What the CPU renderer has turned down, since finding that out again can take seconds.
    private let refusals = Memo<[Program], Guarded<Unsupported?>>(capacity: 256)
    /// Whether the CPU was asked for by name, so that nothing may stand in for it.
    private let isCPUOnly: Bool

    package init(gpu: (any Renderer)?, isCPUOnly: Bool, cache: DiskCache, threads: Int) {
        cpu = CPURenderer(cache: cache, threads: threads)
        self.cache = cache
        self.gpu = Guarded(gpu)
        self.isCPUOnly = isCPUOnly
    }

    package var device: DeviceDescription { (gpu.current ?? cpu).device }
    package var concurrency: Int { (gpu.current ?? cpu).concurrency }

    package func render(_ plan: FramePlan, from sources: [Frame]) throws -> Rendering {
        guard let first = gpu.current else { return try renderWithoutGPU(plan, from: sources) }
        do {
            return try first.render(plan, from: sources)
        } catch let error as HalationError
            where [.deviceFailed, .outOfMemory, .limitExceeded].contains(error.code)
        {
            gpu.withLock { $0 = nil }
            var rendering = try renderWithoutGPU(plan, from: sources)
            rendering.warning = HalationError(
                .fallback,
                "\(first.device.name) failed, so the CPU renders instead: \(error.message)")
            return rendering
        }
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
            return nil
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
            guard let renderer = opened ?? (try? VulkanRenderer(cache: cache)) else {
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
