import HalationCPU
import HalationCache
import HalationCore
import HalationEffects
import HalationHarness
import HalationPasses

/// Checks a GPU's pictures against those of the CPU renderer, on each of its instruction sets.
enum SelfTest {
    /// In code values of 255.
    private static let tolerance = 2.0

    private static func jobs() throws -> [Job] {
        let (small, tall) = (Size(width: 642, height: 362), Size(width: 362, height: 642))
        let turn = Orientation(a: 0, b: 1, c: -1, d: 0)
        return try [
            Job("grade", Job.grade), Job("grade and blur", Job.grade + Job.blur(8)),
            Job("blur 2", Job.blur(2)),
            Job("blur 40", Job.blur(40)), Job("NV12", Job.grade, pixels: .nv12),
            Job("P010", Job.grade, pixels: .p010),
            Job("4:2:2", Job.grade, pixels: PixelFormat(.yuv, depth: 10, chromaShift: [1, 0])),
            Job("enlarged", [], from: small),
            Job("shrunk", [], size: small, from: Size(width: 3_001, height: 1_703)),
            Job("turned", [], size: tall, from: small, orientation: turn),
            Job("HLG to SDR", [], pixels: .p010, transfer: .hlg),
            Job("PQ to SDR", [], pixels: .p010, transfer: .pq),
        ] + EffectLibrary(folders: []).names.map { try Job($0, [($0, [:])], size: small) }
    }

    /// Prints each picture that differs by too much, and returns whether none did.
    static func passes(on gpu: any Renderer) throws -> Bool {
        let processors = CPURenderer.instructionSets.map {
            CPURenderer(
                cache: DiskCache(folder: nil), threads: Machine.processorCount, instructionSet: $0)
        }
        let jobs = try jobs()
        var worst = 0.0
        for job in jobs {
            let picture = try gpu.render(job.plan, from: [job.source]).frame
            for cpu in processors {
                let difference = try cpu.render(job.plan, from: [job.source]).frame.difference(
                    from: picture)
                if difference > tolerance {
                    print(
                        "FAILED: \(job.name) differs by \(difference.formatted(upTo: 2)) from \(cpu.device.name)"
                    )
                }
                worst = max(worst, difference)
            }
        }
        let sets = CPURenderer.instructionSets.listed(with: "and")
        print(
            "Self-test: \(jobs.count) pictures are within \(worst.formatted(upTo: 2)) code values of the CPU's on \(sets)."
        )
        return worst <= tolerance
    }
}
