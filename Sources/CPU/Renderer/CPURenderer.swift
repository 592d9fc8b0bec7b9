import HalationCache
import HalationCore
import HalationEffects
import HalationKernels
import HalationPasses

/// Runs frame plans as vector code on the processor, from the same SPIR-V that a GPU would run.
///
/// A shader that uses what it cannot run makes `render` throw `Unsupported`.
package final class CPURenderer: Renderer {
    package let device: DeviceDescription
    /// A frame's passes share all the cores. A second frame fills the gaps between them.
    package let concurrency: Int

    /// A table of C functions, which never changes.
    nonisolated(unsafe) let kernels: HalationKernels
    let scheduler: RowScheduler
    let scratchPool: FramePool
    private let pool = FramePool(capacity: 24)
    private let passCache = Guarded(PassCache<KernelImage>())
    private let compiler: ShaderCompiler
    private let timeLimit: Duration
    /// Whether heavy code becomes machine code.
    private let compiles: Bool
    private let modules = Memo<Program, Module>(capacity: 512)
    private let outputs = Memo<Lowering, Lowering.Output>(capacity: 512)
    private let filters = Memo<FilterKey, Filter>(capacity: 128)
    private let tables = Memo<LookupTable, Pinned<Float>>(capacity: 8)

    private struct FilterKey: Hashable {
        let axis: Axis
        /// The image's width for a filter across, and nil for one down.
        let length: Int?
    }

    private static var usableKernels: [HalationKernels] {
        (0..<3).compactMap { halation_kernels($0)?.pointee }
    }

    /// The instruction sets that this processor has, fastest first.
    package static var instructionSets: [String] { usableKernels.map { String(cString: $0.name) } }

    /// A renderer on the named instruction set, or else the fastest. Unless it `mayCompile`, it
    /// runs heavy code step by step, as it does on a processor that it has no compiler for.
    package init(
        cache: DiskCache, threads: Int, instructionSet: String? = nil, mayCompile: Bool = true,
        timeLimit: Duration = Limits.shaderTime
    ) {
        kernels = Self.usableKernels[Self.instructionSets.firstIndex { $0 == instructionSet } ?? 0]
        device = DeviceDescription(kind: .cpu, name: String(cString: kernels.name))
        compiles = mayCompile && halation_can_compile(kernels.lanes)
        concurrency = threads == 1 ? 1 : threads > 16 ? 4 : threads > 4 ? 3 : 2
        scheduler = RowScheduler(threads: threads)
        scratchPool = FramePool(capacity: 4 * threads + 16)
        compiler = ShaderCompiler(cache: cache)
        self.timeLimit = timeLimit
    }

    package func render(_ plan: FramePlan, from sources: [Frame]) throws -> Rendering {
        let start = halation_seconds()
        let sources = try plan.frames(from: sources).map { try $0.inMemory() }
        var rendering = Rendering(frame: try pool.makeFrame(plan.format))
        var buffers: [Int: KernelImage] = [:]
        // The kernels filter one axis after the other, so two filters need no buffer between them.
        let plan = plan.joiningFilters
        let work = passCache.withLock { $0.work(for: plan, from: sources) }
        for index in plan.passes.indices {
            if case .reuse(let image) = work[index] { buffers[index] = image }
            if case .draw(let key) = work[index] {
                let frame = index == plan.passes.count - 1 ? rendering.frame : nil
                let image = try draw(
                    index, of: plan, into: frame, sources: sources, buffers: buffers,
                    deadline: start + timeLimit.seconds)
                buffers[index] = image
                if let key { passCache.withLock { $0.keep(image, as: key) } }
            }
            for freed in plan.buffersFreed(after: index) where !plan.kept.contains(freed) {
                buffers[freed] = nil
            }
        }
        rendering.kept = plan.kept.compactMap { buffers[$0]?.texels }
        rendering.effects = halation_seconds() - start
        return rendering
    }

    /// Draws one pass into a frame, or else into a new buffer.
    private func draw(
        _ index: Int, of plan: FramePlan, into frame: Frame?, sources: [Frame],
        buffers: [Int: KernelImage], deadline: Double
    ) throws -> KernelImage {
        let pass = plan.passes[index]
        if let given = pass.given { return KernelImage(try given.texels()) }
        let textures = pass.textures.compactMap { buffers[$0]?.texels }
        if pass.work == .counting { return KernelImage(try count(textures[0], into: pass.size)) }
        let images = try pass.streams.map { try image(for: $0, sources: sources, buffers: buffers) }
        defer { withExtendedLifetime(images) {} }
        let output = try output(
            ofPass: index, in: plan, components: images.flatMap { $0.components.map(\.kind) },
            textures: zip(textures, pass.textures.compactMap { buffers[$0] }).map {
                Lowering.Texture(width: $0.size.width, constants: $1.constants)
            })
        let result =
            try frame.map(KernelImage.init)
            ?? KernelImage(size: pass.size, isFloat: pass.isFloat, for: output, pool: pool)
        let isDone = try run(of: pass, routine: output.routine, images: images).draw(
            to: result.targets(for: output, dithers: plan.dithers),
            textures: textures.map(HalationPlane.init),
            tables: pass.tables, on: self, deadline: deadline)
        guard isDone else { throw HalationError.shaderTimeout(after: timeLimit) }
        return result
    }

    private func count(_ texels: Texels, into size: Size) throws -> Texels {
        let counts = try Texels(size: size, isFloat: true, pool: pool)
        scheduler.distribute(rows: size.height) { bands in
            while let band = bands.next() {
                kernels.count(
                    HalationPlane(texels), HalationPlane(counts), Int32(Pass.histogramRows),
                    band.first, band.end)
            }
        }
        return counts
    }

    /// Throws `Unsupported` if a plan uses what this renderer cannot run, without drawing anything.
    package func check(_ plan: FramePlan) throws {
        for (index, pass) in plan.passes.enumerated() where pass.work == .shading {
            let components = Array(
                repeating: Lowering.Component.samples(factor: 1), count: 4 * pass.streams.count)
            _ = try output(
                ofPass: index, in: plan, components: components,
                textures: pass.textures.map { Lowering.Texture(width: plan.passes[$0].size.width) })
        }
    }

    private func output(
        ofPass index: Int, in plan: FramePlan, components: [Lowering.Component],
        textures: [Lowering.Texture]
    ) throws -> Lowering.Output {
        let (pass, reading) = (plan.passes[index], plan.reading(ofBuffer: index))
        guard pass.program.workgroup == nil else { throw Unsupported("a COMPUTE hook") }
        let buffer = Destination.buffer(asPlanes: reading.isStreamed, asTexels: reading.isSampled)
        let lowering = Lowering(
            pass, components: components, textures: textures,
            destination: index == plan.passes.count - 1 ? .frame(plan.format.pixels) : buffer)
        return try outputs.value(for: lowering) {
            let module = try modules.value(for: pass.program) {
                try Module(
                    compiler.compile(pass.program, host: pass.program.plainHost), of: pass.program)
            }
            return try lowering.output(of: module, kernels: kernels, compiles: compiles)
        }
    }

    private func run(of pass: Pass, routine: Routine, images: [KernelImage]) throws -> PassRun {
        var run = PassRun(pass, routine: routine)
        for (stream, image) in zip(pass.streams, images) {
            for component in image.components {
                guard case .samples = component.kind else {
                    run.add(component.channel, filters: nil)
                    continue
                }
                let axes =
                    image.format.map { stream.axes(forPlane: component.plane, of: $0) } ?? (
                        across: stream.across, down: stream.down
                    )
                let across = FilterKey(
                    axis: axes.across.covering(pass.size.width, from: stream.origin.x),
                    length: Int(component.channel.plane.width))
                let down = FilterKey(
                    axis: axes.down.covering(pass.size.height, from: stream.origin.y), length: nil)
                run.add(
                    component.channel,
                    filters: (try filter(across), try filter(down), abs(axes.down.step)))
            }
        }
        return run
    }

    private func filter(_ key: FilterKey) throws -> Filter {
        try filters.value(for: key) {
            try key.length.map {
                try Filter(across: key.axis, length: $0, lanes: Int(kernels.lanes))
            } ?? Filter(down: key.axis)
        }
    }

    func pinnedRows(of table: LookupTable) -> Pinned<Float> {
        tables.value(for: table) {
            table.rows.withUnsafeBytes { Pinned($0.bindMemory(to: Float.self)) }
        }
    }

    private func image(
        for stream: Stream, sources: [Frame], buffers: [Int: KernelImage]
    ) throws -> KernelImage {
        switch stream.image {
        case .buffer(let index):
            guard let buffer = buffers[index] else {
                preconditionFailure("A plan reads a buffer before it is filled")
            }
            return buffer
        case .frame(let index):
            let frame = sources[index]
            return stream.isTransposed
                ? try KernelImage(
                    transposing: frame, pool: pool, scheduler: scheduler, kernels: kernels)
                : KernelImage(frame)
        }
    }
}

extension Axis {
    /// The same positions over a whole pass, in which the axis starts at the pixel `origin`.
    fileprivate func covering(_ count: Int, from origin: Int) -> Axis {
        var axis = self
        (axis.count, axis.start) = (count, start - step * Double(origin))
        return axis
    }
}
