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
    private let budget: MemoryBudget
    private let slotsMade = Guarded(0)
    private let timeLimit: Duration
    private let pipelines = Memo<PassShader, Pipeline>(capacity: 256)
    private let slots: Pool<Bool, FrameSlot>
    private let keptImages: KeptImages
    /// Finished frames stay where the device wrote them, all the way to the encoder.
    private let outputs = Pool<Int, HostBuffer>(capacity: 24)

    /// Opens the device with this index in `VulkanDevices.list()`, or else the best one.
    ///
    /// A GPU draws new and slow passes in bands, and frames in flight get 25% of its memory.
    package init(
        index: Int? = nil, cache: DiskCache, validates: Bool = false,
        timeLimit: Duration = Limits.shaderTime, drawsInBands: Bool? = nil, byteLimit: Int? = nil
    ) throws {
        let instance = try Instance(validates: validates)
        let physical = try VulkanDevices.choose(index, among: instance.physicalDevices)
        vulkan = try Device(
            physical, of: instance, drawsInBands: drawsInBands ?? !physical.isSoftware)
        budget = MemoryBudget(byteLimit: byteLimit ?? physical.localBytes / 4)
        device = DeviceDescription(
            kind: .vulkan, name: physical.name, driver: physical.driverIdentity)
        isSoftware = physical.isSoftware
        // A GPU has three stages to fill, and frames wait on the host for their copy to staging.
        concurrency = physical.isSoftware ? 2 : (Machine.processorCount / 2).clamped(to: 4...8)
        slots = Pool(capacity: concurrency)
        keptImages = KeptImages(on: vulkan, budget: budget)
        compiler = ShaderCompiler(cache: cache)
        pipelineCache = cache.section("pipelines")
        self.timeLimit = timeLimit
    }

    /// What the validation layers have complained of so far.
    package var validationMessages: [String] { vulkan.instance.validationMessages.current }

    package var gpu: GPUIdentity { vulkan.physical.identity }

    /// How many submissions it has made, and for how many frames at once it has taken memory.
    package var work: (submissions: Int, slots: Int) {
        (vulkan.submissions.load(ordering: .relaxed), slotsMade.current)
    }

    /// The memory of the images that effects over time hold on the device.
    package var keptBytes: Int { budget.lastingBytes }

    package func makeExchange(forCUDA: Bool) -> (any FrameExchange)? {
        VulkanExchange(on: vulkan, forCUDA: forCUDA)
    }

    package func render(_ plan: FramePlan, from sources: [Frame]) throws -> Rendering {
        try render(plan, from: sources, into: nil)
    }

    package func render(
        _ plan: FramePlan, from sources: [Frame], into exchange: (any FrameExchange)?
    ) throws -> Rendering {
        let frames = plan.frames(from: sources)
        let (passing, lasting) = plan.deviceBytes(from: frames)
        let byteCount = passing + lasting
        guard isSoftware || byteCount <= vulkan.physical.localBytes else {
            throw HalationError(
                .limitExceeded,
                "\(device.name) has \(vulkan.physical.localBytes >> 20) MiB of memory, and this "
                    + "needs \(byteCount >> 20)")
        }
        let own = (exchange as? VulkanExchange).flatMap { $0.device === vulkan ? $0 : nil }
        return try budget.holding(passing) {
            guard isSoftware else { return try draw(plan, from: frames, into: own) }
            // Lavapipe keeps to no fence's time limit, and can compile one shader for many minutes.
            return try withWatchdog(limit: timeLimit) {
                try self.draw(plan, from: frames, into: own)
            }
        }
    }

    private func draw(
        _ plan: FramePlan, from frames: [Frame], into exchange: VulkanExchange?
    ) throws -> Rendering {
        if let resident = try exchange?.makeResidentBuffer(plan.format) {
            let frame = Frame(format: plan.format, resident: resident)
            return try draw(plan, from: frames, as: frame, in: resident.memory)
        }
        let byteCount = plan.format.byteCount
        let output = try outputs.lease(byteCount) {
            try HostBuffer(on: vulkan, byteCount: byteCount, for: .readBack)
        }
        let frame = Frame(format: plan.format, base: output.item.base, owner: output)
        let rendering = try draw(plan, from: frames, as: frame, in: output.item.buffer)
        try output.item.invalidate()
        return rendering
    }

    private func draw(
        _ plan: FramePlan, from frames: [Frame], as frame: Frame, in output: Buffer
    ) throws -> Rendering {
        var rendering = Rendering(frame: frame)
        let slot = try slots.take(true) ?? makeSlot()
        let lasting = try keptImages.images(for: plan)
        let inUse: [AnyObject] = [slot, frame] + frames + Array(lasting.values)
        defer { withExtendedLifetime(inUse) {} }
        rendering.kept = plan.kept.compactMap { lasting[$0] }
        do {
            try slot.record(
                plan, from: frames, into: output, lasting: lasting.mapValues(\.image),
                pipeline: pipeline)
        } catch let error where slot.isStuck {
            Device.abandon(inUse)
            throw error
        }
        try vulkan.abandoning(inUse) { try slot.run(timing: &rendering, timeLimit: timeLimit) }
        try slot.checkLoops()
        slots.put(slot, for: true)
        return rendering
    }

    private func makeSlot() throws -> FrameSlot {
        slotsMade.withLock { $0 += 1 }
        return try FrameSlot(on: vulkan, timeLimit: timeLimit)
    }

    private func pipeline(for shader: PassShader, bindings: [Pipeline.Binding]) throws -> Pipeline {
        try pipelines.value(for: shader) {
            var spirv = try compiler.compile(shader.program, host: shader.host)
            if let threads = shader.program.workgroup?.threads {
                let (device, limits) = (vulkan.physical, vulkan.physical.limits)
                try device.require(
                    threads.width * threads.height, "threads in a workgroup",
                    within: limits.maxComputeWorkGroupInvocations)
                try device.require(
                    spirv.sharedByteCount, "bytes of shared memory",
                    within: limits.maxComputeSharedMemorySize)
            }
            spirv.zeroVariables()
            spirv.clampIndices()
            spirv.defineEdgeCases()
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
