import Glibc
import HalationCPU
import HalationCache
import HalationCore
import HalationVulkan

/// A self-test and a benchmark of the renderers, and then of whole exports. Its optional arguments
/// are the index of a Vulkan device, and the footage to export. `ONLY=exports` leaves the rest out.
@main
enum GPUBenchmark {
    static func main() {
        let words = CommandLine.arguments.dropFirst()
        let index = words.lazy.compactMap { Int($0) }.first
        var passes = true
        // A host may have video engines and no Vulkan, so one part's failure does not end the other.
        func part(_ work: () throws -> Void) {
            do {
                try work()
            } catch {
                print("error: \(error)")
                passes = false
            }
        }
        if getenv("ONLY").map({ String(cString: $0) }) != "exports" {
            part {
                let gpu = try VulkanRenderer(index: index, cache: DiskCache(folder: nil))
                print("Device: \(gpu.device.name)")
                let isRight = try SelfTest.passes(on: gpu)
                try measure(gpu)
                if !isRight { throw HalationError(.deviceFailed, "the self-test has failed") }
            }
        }
        if let footage = words.first(where: { Int($0) == nil }) {
            part { try Exports(of: footage, on: index).measure() }
        }
        exit(passes ? 0 : 1)
    }

    private static func measure(_ gpu: VulkanRenderer) throws {
        func milliseconds(_ seconds: Double) -> String { (seconds * 1_000).formatted(places: 2) }
        let size = Size(width: 3_840, height: 2_160)
        let jobs = try [
            Job("Sepia", [("sepia", [:])], size: size), Job("Grade", Job.grade, size: size),
            Job("Blur 8", Job.blur(8), size: size),
            Job("Blur 40", Job.blur(40), size: size),
            Job("Grade and blur 8", Job.grade + Job.blur(8), size: size),
        ]
        let byteCount = jobs[0].plan.format.byteCount
        let bus =
            try (0..<3).map { _ in try gpu.measureRoundTrip(byteCount: byteCount, repeats: 100) }
            .min() ?? 0
        let rate = (Double(byteCount) / bus / 1e9).formatted(places: 1)
        print(
            "Bus: a 4K frame each way at once takes \(milliseconds(bus)) ms, which is \(rate) GB/s each way.\n"
        )

        let cpu = CPURenderer(cache: DiskCache(folder: nil), threads: Machine.processorCount)
        let processor = "CPU, \(Machine.processorCount) cores, \(cpu.device.name)"
        print(
            "| 4K 4:2:0, ms a frame | Upload | Compute | Download | Host to host | Of the copy rate | \(processor) |"
        )
        print("|---|--:|--:|--:|--:|--:|--:|")
        var goals = ""
        for job in jobs {
            let timing = try Timing(job, on: gpu)
            let times = [timing.upload, timing.compute, timing.download, timing.hostToHost].map(
                milliseconds)
            let cells =
                [job.name] + times + [
                    "\(Int(100 * bus / timing.hostToHost))%",
                    milliseconds(try Timing(job, on: cpu).hostToHost),
                ]
            print("| \(cells.joined(separator: " | ")) |")
            goals =
                "\(job.name): under 1 ms of compute is \(timing.compute < 0.001 ? "met" : "MISSED"), and "
                + "80% of the copy rate is \(bus / timing.hostToHost >= 0.8 ? "met" : "MISSED")."
        }
        print("\n\(goals)\n")
    }
}
