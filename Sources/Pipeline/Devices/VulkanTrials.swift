import HalationCPU
import HalationCache
import HalationCore
import HalationEffects
import HalationMedia
import HalationPasses
import HalationVulkan

/// Answers the checks of Vulkan devices in this process.
final class VulkanTrials {
    private let check: HardwareCheck
    /// It stays open, and its driver loaded, for as long as this lasts.
    private var opened: VulkanRenderer?

    init(_ check: HardwareCheck) {
        self.check = check
    }

    func list() -> Verdict {
        do {
            let (names, gpus) = try (VulkanDevices.list().map(\.name), VulkanDevices.gpus())
            return .passed(names.listed(with: "and"), finding: .vulkan(names: names, gpus: gpus))
        } catch {
            return Verdict.after(error).asAbsent
        }
    }

    func open(_ index: Int?) throws -> VulkanRenderer {
        let renderer = try VulkanRenderer(index: index, cache: DiskCache(folder: nil))
        opened = renderer
        return renderer
    }

    /// Holds a small frame of several passes to the CPU renderer's.
    func draw(on index: Int?) throws -> Verdict {
        let gpu = try open(index)
        let (plan, chart) = try Self.job(size: Size(width: 70, height: 38))
        let expected = try CPURenderer(cache: DiskCache(folder: nil), threads: 1)
            .render(plan, from: [chart]).frame
        let found = try gpu.render(plan, from: [chart]).frame
        let worst = found.differences(from: expected, side: .max).joined().max() ?? 0
        let distance = "\(worst.formatted(upTo: 2)) of 255 from the CPU's"
        guard worst <= 1 else {
            throw Verdict.failed("\(gpu.device.name) draws a wrong picture, up to \(distance)")
        }
        var detail = "within \(distance)"
        if check.isTimed {
            let (plan, chart) = try Self.job(size: HardwareCheck.timedSize)
            detail += try check.speed {
                let unseen = Frame(format: chart.format, planes: chart.planes, owner: chart)
                _ = try gpu.render(plan, from: [unseen])
            }
        }
        return .passed(detail, finding: .renderer(gpu.gpu))
    }

    private static func job(size: Size) throws -> (plan: FramePlan, source: Frame) {
        let format = FrameFormat(size: size, pixels: .nv12, color: .video(.sdr))
        var builder = PlanBuilder(format: format)
        var picture = try builder.picture(
            of: SourceView(index: 0, format: format), size: size, bounds: Rectangle(size))
        // This one samples its neighbours, and so needs a buffer between two passes.
        let effect = EffectUse(try EffectLibrary(folders: []).definition(named: "sharpen"))
        picture = try builder.applying(effect, to: picture, at: EffectClock(time: 0, frame: 0))
        return (try builder.finish(picture), try .chart(format))
    }
}
