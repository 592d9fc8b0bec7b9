import CHalationVulkan
import HalationCore
import HalationPasses

/// All that one frame in flight needs on the device. Slots are reused, so after the first few
/// frames nothing is allocated, and one frame's upload overlaps another's shaders and download.
final class FrameSlot {
    typealias PipelineSource = (PassShader, [Pipeline.Binding]) throws -> Pipeline

    private let device: Device
    private let upload: Commands
    private let compute: Commands
    private let download: Commands
    private let fence: Fence
    private let bilinear: Owned
    private let uniforms: StagedBuffer
    private let numbers: StagedBuffer
    /// The count of `vulkan-tally.glsl`, which is zero after every frame that was drawn in full.
    private let tally: HostBuffer
    private var uploadedTables: [NumberTable] = []
    private var sets: DescriptorPool
    /// These lists start with what the last frame used, and go on with a few spares.
    private var sources: [SourceImages] = []
    private var buffers: [Image] = []
    private var passCache = PassCache<Image>()
    private var result: Buffer?
    /// What the recorded commands refer to, kept until they have run.
    private var inUse: [AnyObject] = []

    private static let spareCount = 4
    private static let imagesEach = 128

    /// Whether the device may still be using it, since a band has failed.
    var isStuck: Bool { compute.isStuck }

    init(on device: Device, timeLimit: Duration) throws {
        self.device = device
        upload = try Commands(on: device, queue: device.upload)
        compute = try Commands(on: device, queue: device.compute, timeLimit: timeLimit)
        download = try Commands(on: device, queue: device.download)
        fence = try Fence(on: device)
        bilinear = try device.makeSampler()
        uniforms = try StagedBuffer(on: device)
        numbers = try StagedBuffer(on: device)
        tally = try HostBuffer(on: device, byteCount: 4, for: .readBack)
        tally.write([Int32.zero], at: 0)
        sets = try DescriptorPool(on: device, passCount: 8, imagesEach: Self.imagesEach)
    }

    /// Records the commands that render a plan into `output`. New and slow passes run at once.
    func record(
        _ whole: FramePlan, from frames: [Frame], into output: Buffer, lasting: [Int: Image],
        pipeline: PipelineSource
    ) throws {
        // Lavapipe limits the rounds of one invocation's loops, and one that writes a frame draws
        // 18 pixels. One that fills a buffer draws only one.
        let writesApart = device.physical.isSoftware && whole.passes.last?.program.hasLoops == true
        let plan = writesApart ? whole.writingApart : whole
        var layout = NumberLayout()
        var dispatches = plan.passes.indices.map {
            Dispatch(
                pass: $0, of: plan, sources: frames.map(\.format),
                on: device.physical, numbers: &layout)
        }
        if writesApart { dispatches[dispatches.count - 2].shader.target = .floats }
        try checkLimits(
            dispatches, storageBytes: max(layout.byteCount * 3 / 2, plan.format.byteCount))
        let ranges = uniformRanges(dispatches)
        try assignImages(to: frames)
        try upload.record {
            for (images, frame) in zip(sources, frames) {
                try images.upload(frame, in: upload)
            }
            try uploadValues(dispatches, at: ranges, numbers: layout)
        }
        let isDirect = device.physical.sharesMemory || output.use != .readBack
        let target = try isDirect ? output : resultBuffer(plan.format.byteCount)
        inUse = [output]
        try compute.record(after: upload) {
            try compute.borrowing(target) {
                try recordPasses(
                    dispatches, of: plan, work: passCache.work(for: plan, from: frames),
                    ranges: ranges, target: target, lasting: lasting, pipeline: pipeline)
            }
            compute.barrier(from: .shading, to: .hostReading)
        }
        try download.record(after: compute) {
            guard target !== output else { return }
            download.copy(target, to: output, byteCount: plan.format.byteCount)
            download.barrier(from: .copying, to: .hostReading)
        }
    }

    /// Runs the recorded commands, and adds the device's times to `rendering`.
    func run(timing rendering: inout Rendering, timeLimit: Duration) throws {
        try download.submit(signalling: fence)
        try fence.wait(atMost: timeLimit)
        inUse = []
        rendering.upload += upload.finish()
        rendering.effects += compute.finish()
        rendering.download += download.finish()
    }

    /// Throws if the device gave up on the loops of the frame that has just run.
    func checkLoops() throws {
        guard device.physical.isSoftware, tally.base.load(as: Int32.self) != 0 else { return }
        throw HalationError(
            .shaderTimeout,
            "a shader's loops went round more often than \(device.physical.name) allows. "
                + "Look for a loop that never ends, or use --device cpu.")
    }

    private func checkLimits(_ dispatches: [Dispatch], storageBytes: Int) throws {
        let limits = device.physical.limits
        try device.physical.require(
            storageBytes, "bytes in a frame", within: limits.maxStorageBufferRange)
        for dispatch in dispatches {
            try device.physical.require(
                dispatch.values.count * 16, "bytes of parameters",
                within: limits.maxUniformBufferRange)
            try device.physical.require(
                dispatch.inputs.count, "pictures in a pass",
                within: min(limits.maxPerStageDescriptorSampledImages, UInt32(Self.imagesEach)))
        }
    }

    /// Where each dispatch's values and geometry lie in the one buffer of uniforms.
    private func uniformRanges(_ dispatches: [Dispatch]) -> [[Range<Int>]] {
        let alignment = Int(device.physical.limits.minUniformBufferOffsetAlignment)
        var end = 0
        return dispatches.map { dispatch in
            [dispatch.values.count, dispatch.geometry.count].map { count in
                let start = end.roundedUp(toMultipleOf: alignment)
                end = start + count * 16
                return start..<end
            }
        }
    }

    private func uploadValues(
        _ dispatches: [Dispatch], at ranges: [[Range<Int>]], numbers layout: NumberLayout
    ) throws {
        try uniforms.upload(byteCount: ranges.last?.last?.upperBound ?? 0, in: upload) { staging in
            for (dispatch, range) in zip(dispatches, ranges) {
                staging.write(dispatch.values, at: range[0].lowerBound)
                staging.write(dispatch.geometry, at: range[1].lowerBound)
            }
        }
        guard layout.tables != uploadedTables else { return }
        uploadedTables = layout.tables
        try numbers.upload(byteCount: layout.byteCount, in: upload) { staging in
            for (table, offset) in zip(layout.tables, layout.offsets) {
                staging.write(table.numbers, at: offset * MemoryLayout<Float>.stride)
            }
        }
    }

    /// Gives each frame the images that hold it already, or else any of its layout.
    private func assignImages(to frames: [Frame]) throws {
        var spare = sources
        let holders = frames.map { frame in spare.take { $0.serial == frame.serial } }
        sources = try zip(frames, holders).map { frame, holder in
            try holder ?? spare.take { $0.layout == frame.format.layout }
                ?? SourceImages(format: frame.format, on: device)
        }
        sources += spare.prefix(Self.spareCount)
    }

    private func resultBuffer(_ byteCount: Int) throws -> Buffer {
        let buffer =
            try result.flatMap { $0.byteCount == byteCount ? $0 : nil }
            ?? Buffer(on: device, byteCount: byteCount)
        result = buffer
        return buffer
    }

    private func recordPasses(
        _ dispatches: [Dispatch], of plan: FramePlan, work: [PassCache<Image>.Work],
        ranges: [[Range<Int>]], target: Buffer, lasting: [Int: Image], pipeline: PipelineSource
    ) throws {
        if sets.passCount < dispatches.count {
            sets = try DescriptorPool(
                on: device, passCount: dispatches.count, imagesEach: Self.imagesEach)
        }
        sets.reset()
        var (spare, freed) = (buffers, [Image]())
        var (filled, passing) = (lasting, [Int: Image]())
        for (index, dispatch) in dispatches.enumerated() {
            if case .reuse(let image) = work[index] { filled[index] = image }
            if case .draw(let key) = work[index], plan.passes[index].given == nil {
                var output = Pipeline.Binding.storage(target)
                if dispatch.shader.output == nil {
                    let fits = { (image: Image) in
                        image.size == dispatch.size && image.kind == dispatch.shader.target
                    }
                    let image =
                        try lasting[index] ?? freed.take(fits) ?? spare.take(fits)
                        ?? Image(dispatch.shader.target, size: dispatch.size, on: device)
                    compute.transition(
                        image, from: (VK_IMAGE_LAYOUT_UNDEFINED, .shading),
                        to: (VK_IMAGE_LAYOUT_GENERAL, .shading))
                    (filled[index], output) = (image, .target(image))
                    if let key { passCache.keep(image, as: key) }
                    if key == nil, lasting[index] == nil { passing[index] = image }
                }
                let bindings =
                    ranges[index].map { Pipeline.Binding.uniforms(uniforms.buffer, $0) } + [
                        .storage(numbers.buffer), output, .storage(tally.buffer),
                        .sampler(bilinear),
                    ]
                    + dispatch.inputs.compactMap { binding(for: $0, buffers: filled) }
                let compiled = try pipeline(dispatch.shader, bindings)
                inUse.append(compiled)
                compute.barrier(from: .shading, to: .shading)
                try compiled.dispatch(dispatch.groups, bindings: bindings, sets: sets, in: compute)
            }
            freed += plan.buffersFreed(after: index).compactMap { passing[$0] }
        }
        inUse += Array(filled.values)
        buffers = freed + spare.prefix(Self.spareCount)
    }

    private func binding(for input: Dispatch.Input, buffers: [Int: Image]) -> Pipeline.Binding? {
        switch input {
        case .plane(let plane, let frame):
            .sampled(sources[frame].planes[plane], layout: VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL)
        case .buffer(let buffer):
            buffers[buffer].map { .sampled($0, layout: VK_IMAGE_LAYOUT_GENERAL) }
        }
    }
}

extension Array {
    /// Removes the first element that passes the test.
    fileprivate mutating func take(_ test: (Element) -> Bool) -> Element? {
        firstIndex(where: test).map { remove(at: $0) }
    }
}
