import HalationCache
import HalationCore
import HalationPasses

/// Runs frame plans as compute shaders on one Vulkan device.
package final class VulkanRenderer: Renderer {
    package let device: DeviceDescription
    package let concurrency: Int
    package let isSoftware: Bool

    private let vulkan: Device
    private let compiler: ShaderCompiler
    private let pipelineCache: DiskCache
    /// What failed frames were using. A dispatch cannot be stopped, and freeing these would block
    /// or corrupt it, so they stay until the process ends.
    private static let abandoned = Guarded<[AnyObject]>([])
    private let timeLimit: Duration
    private let pipelines = Memo<PassShader, Pipeline>(capacity: 256)
    private let slots: Pool<Bool, FrameSlot>
    private let keptImages: KeptImages
    /// Finished frames stay where the device wrote them, all the way to the encoder.
    private let outputs = Pool<Int, HostBuffer>(capacity: 24)

    /// Opens the device with this index in `VulkanDevices.list()`, or else the best one.
    package init(
        index: Int? = nil, cache: DiskCache, validates: Bool = false,
        timeLimit: Duration = Limits.shaderTime
    ) throws {
        let instance = try Instance(validates: validates)
        let physical = try VulkanDevices.choose(index, among: instance.physicalDevices)
        vulkan = try Device(physical, of: instance)
        device = DeviceDescription(
            kind: .vulkan, name: physical.name, driver: physical.driverIdentity)
        isSoftware = physical.isSoftware
        // A GPU has three stages to fill, and frames wait on the host for their copy to staging.
        concurrency = physical.isSoftware ? 2 : (Machine.processorCount / 2).clamped(to: 4...8)
        slots = Pool(capacity: concurrency)
        keptImages = KeptImages(on: vulkan)
        compiler = ShaderCompiler(cache: cache)
        pipelineCache = cache.section("pipelines")
        self.timeLimit = timeLimit
    }

    /// What the validation layers have complained of so far.
    package var complaints: [String] { vulkan.instance.complaints.current }

    package func render(_ plan: FramePlan, from sources: [Frame]) throws -> Rendering {
        guard isSoftware else { return try draw(plan, from: sources) }
        // Lavapipe keeps to no fence's time limit, and can compile one shader for many minutes.
        return try watching(limit: timeLimit) { try self.draw(plan, from: sources) }
    }

    private func draw(_ plan: FramePlan, from sources: [Frame]) throws -> Rendering {
        let byteCount = plan.format.byteCount
        let output = try outputs.lease(byteCount) {
            try HostBuffer(on: vulkan, byteCount: byteCount, for: .readBack)
        }
        var rendering = Rendering(
            frame: Frame(format: plan.format, base: output.item.base, owner: output))
        let slot = try slots.take(true) ?? FrameSlot(on: vulkan)
        let lasting = try keptImages.images(for: plan)
        defer { withExtendedLifetime(lasting) {} }
        rendering.kept = plan.kept.compactMap { lasting[$0] }
        try slot.record(
            plan, from: plan.frames(from: sources), into: output.item,
            lasting: lasting.mapValues(\.image), pipeline: pipeline)
        do {
            try slot.run(timing: &rendering, timeLimit: timeLimit)
        } catch {
            Self.abandoned.withLock { $0 += [slot, output] }
            throw error
        }
        try slot.checkLoops()
        slots.put(slot, for: true)
        try output.item.invalidate()
        return rendering
    }

    private func pipeline(for shader: PassShader, bindings: [Pipeline.Binding]) throws -> Pipeline {
        try pipelines.value(for: shader) {
            var spirv = try compiler.compile(shader.program, host: shader.host)
            spirv.zeroVariables()
            spirv.clampIndices()
            return try Pipeline(
                spirv: spirv.words, bindings: bindings, on: vulkan,
                cache: pipelineCache)
        }
    }

    /// The seconds that the bus takes to carry `byteCount` bytes each way at once, between host
    /// memory and the device's own: the floor under any frame's time from host to host.
    package func measureRoundTrip(byteCount: Int, repeats: Int) throws -> Double {
        let jobs = try [(vulkan.upload, MemoryUse.upload), (vulkan.download, .readBack)].map {
            queue, use in
            let host = try HostBuffer(on: vulkan, byteCount: byteCount, for: use).buffer
            let local = try Buffer(on: vulkan, byteCount: byteCount)
            let commands = try Commands(on: vulkan, queue: queue)
            try commands.record {
                for _ in 0..<repeats {
                    commands.copy(
                        use == .upload ? host : local, to: use == .upload ? local : host,
                        byteCount: byteCount)
                    commands.barrier(from: .copying, to: .copying)
                }
            }
            return (commands: commands, fence: try Fence(on: vulkan), buffers: [host, local])
        }
        defer { withExtendedLifetime(jobs) {} }
        let elapsed = try ContinuousClock().measure {
            for job in jobs {
                try job.commands.submit(signalling: job.fence)
            }
            for job in jobs {
                try job.fence.wait(atMost: timeLimit)
            }
        }
        return elapsed.seconds / Double(repeats)
    }
}
