import HalationCache
import HalationTestbed

/// What keeps a real GPU within its time and its memory.
struct GPULimitTests {
    private let cache = DiskCache(folder: TestDevice.cacheFolder)

    private func job() throws -> (plan: FramePlan, sources: [Frame]) {
        try Scene(.noise(Size(70, 130)), effects: [Effect("sharpen")]).plan(as: .nv12)
    }

    @Test("A new pass is drawn in bands, which make the same picture")
    func bands() throws {
        let (plan, sources) = try job()
        let banded = try VulkanRenderer(cache: cache, validates: true, drawsInBands: true)
        let found = try banded.render(plan, from: sources).frame
        let whole = try TestDevice.vulkan.renderer().render(plan, from: sources).frame
        #expect(found.difference(from: whole) == 0)
        // The last pass alone has 65 rows of workgroups, in bands of three.
        #expect(banded.work.submissions > 22)
        #expect(banded.validationMessages.isEmpty)
    }

    @Test(
        "Bands settle between a tenth and a quarter of a second, or grow into one",
        arguments: [(0.001, 1), (0.09, 1), (1, 10), (3, 32), (50, 64)])
    func bandSizes(seconds: Double, mostBands: Int) {
        let groups = Size(30, 1_080)
        var (capacity, rows) = (Int?.none, 0)
        for _ in 0..<8 {
            rows = Bands.rows(of: groups, capacity: capacity)
            let time = seconds * Double(rows) / 1_080
            // No kernel resets a GPU in under 2 s.
            #expect(time < 2)
            capacity = Bands.capacity(after: rows * 30, took: time)
        }
        #expect(1_080.dividedRoundingUp(by: rows) <= mostBands)
        #expect(seconds * Double(rows) / 1_080 <= max(0.25, seconds / 63))
    }

    @Test("Frames that do not fit side by side take turns in one slot")
    func budget() throws {
        let (plan, sources) = try job()
        let gpu = try VulkanRenderer(cache: cache, byteLimit: 1)
        let group = ThreadGroup()
        for _ in 0..<4 {
            group.spawn("render") { _ = try gpu.render(plan, from: sources) }
        }
        try group.join()
        #expect(gpu.work.slots == 1)
    }

    @Test("Images that are kept count against the budget until they are let go")
    func keptImages() throws {
        var (keeping, sources) = try job()
        keeping.kept = [0]
        let (size, plain) = (keeping.passes[0].size, try job().plan)
        let (passing, lasting) = keeping.deviceBytes(from: sources)
        // Four half floats a pixel.
        #expect(lasting == size.area * 8)
        #expect(passing + lasting == plain.deviceBytes(from: sources).passing)
        keeping.passes[0].isFloat = true
        #expect(keeping.deviceBytes(from: sources).lasting == size.area * 16)

        // There is room for four frames at once, until four of these images are kept.
        let gpu = try VulkanRenderer(cache: cache, byteLimit: 4 * (passing + lasting))
        var kept = try (0..<4).flatMap { _ in try gpu.render(keeping, from: sources).kept }
        #expect(kept.count == 4)
        #expect(gpu.keptBytes == kept.count * size.area * 16)
        let group = ThreadGroup()
        for _ in 0..<4 {
            group.spawn("render") { [sources] in _ = try gpu.render(plain, from: sources) }
        }
        try group.join()
        #expect(gpu.work.slots == 1)
        kept = []
        #expect(gpu.keptBytes == 0)
    }

    /// Draws on the CPU, but for its first few frames.
    private final class StumblingGPU: Renderer {
        let device = DeviceDescription(kind: .vulkan, name: "the GPU")
        let concurrency = 1
        private let faults: Guarded<[HalationError.Code]>

        init(_ faults: [HalationError.Code]) {
            self.faults = Guarded(faults)
        }

        func render(_ plan: FramePlan, from sources: [Frame]) throws -> Rendering {
            if let code = faults.withLock({ $0.popLast() }) { throw HalationError(code, "no") }
            return try TestDevice.quickest.renderer().render(plan, from: sources)
        }
    }

    @Test("A plan that is too large for the GPU goes to the CPU alone")
    func oversize() throws {
        let (plan, sources) = try job()
        let automatic = AutomaticRenderer(
            gpu: StumblingGPU([.limitExceeded]), isCPUOnly: false, cache: cache, threads: 1)
        #expect(try automatic.render(plan, from: sources).warning?.code == .fallback)
        #expect(try automatic.render(plan, from: sources).warning == nil)
        #expect(automatic.device.kind == .vulkan)
    }

    @Test("A lost GPU is opened again, three times at most", arguments: [1, 9])
    func reopening(losses: Int) throws {
        let (plan, sources) = try job()
        let opened = Guarded(0)
        let gpu = try ReopeningRenderer {
            opened.withLock { $0 += 1 }
            return StumblingGPU(
                opened.current <= losses ? Array(repeating: .deviceFailed, count: 9) : [])
        }
        let outcomes = (0..<5).map { _ in try? gpu.render(plan, from: sources) }
        #expect(opened.current == min(losses, 3) + 1)
        #expect(outcomes.allSatisfy { ($0 != nil) == (losses == 1) })
        #expect(outcomes.count { $0?.warning != nil } == (losses == 1 ? 1 : 0))
    }
}
