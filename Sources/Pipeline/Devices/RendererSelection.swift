import HalationCache
import HalationCore
import HalationMedia
import HalationPasses
import HalationVulkan

/// Finds the renderer that a choice of device means on this machine.
struct RendererSelection: Sendable {
    let choice: DeviceChoice
    let checker: any HardwareChecker
    let cache: DiskCache

    /// The Vulkan device that is to render, found without opening it.
    var gpu: GPUIdentity? { choice.kind == .vulkan ? try? proven(choice.index) : best().gpu }

    func open(threads: Int) throws -> any Renderer {
        guard choice.kind != .vulkan else { return try vulkan(choice.index) }
        let (gpu, passedOver) = best()
        var faults = passedOver
        var renderer: (any Renderer)?
        do {
            renderer = try gpu.map { try vulkan($0.index) }
        } catch let error as HalationError {
            faults.append(error.message)
        }
        let place = renderer?.device.name ?? "the CPU"
        let warning = HalationError(
            .fallback, "rendering on \(place), since \(faults.joined(separator: "; "))")
        return AutomaticRenderer(
            gpu: renderer, isCPUOnly: choice == .cpu, cache: cache, threads: threads,
            warning: faults.isEmpty ? nil : warning
        ) { try vulkan(nil) }
    }

    /// The Vulkan device with this index, or else the best, once it has drawn as the CPU does.
    func vulkan(_ index: Int?) throws -> any Renderer {
        let index = try proven(index).index
        return try ReopeningRenderer { [cache] in try VulkanRenderer(index: index, cache: cache) }
    }

    private func proven(_ index: Int?) throws(HalationError) -> GPUIdentity {
        guard case .renderer(let gpu) = try checker.prove(HardwareCheck(.renderer(index))) else {
            throw HalationError(.deviceUnavailable, "Vulkan says nothing of its device")
        }
        return gpu
    }

    /// The best hardware that passes for `auto`, and why any that is better is passed over.
    private func best() -> (gpu: GPUIdentity?, faults: [String]) {
        guard choice == .auto, VulkanDevices.mayHaveHardware else { return (nil, []) }
        let listing = checker.verdict(on: HardwareCheck(.vulkanDevices))
        guard case .vulkan(let names, let gpus) = listing.finding else {
            return (nil, listing.outcome == .failed ? ["Vulkan: \(listing.detail)"] : [])
        }
        var faults: [String] = []
        for index in gpus {
            do {
                return (try proven(index), faults)
            } catch {
                let (name, fault) = (names[index], error.message)
                faults.append(fault.hasPrefix(name) ? fault : "\(name): \(fault)")
            }
        }
        return (nil, faults)
    }
}
