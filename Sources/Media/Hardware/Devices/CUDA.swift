import CHalationCUDA
import Glibc
import HalationCore

/// NVIDIA's driver. Its table of calls never changes, which is what makes it `Sendable`.
struct CUDA: @unchecked Sendable {
    let calls: HalationCUDA

    /// Loading it is slow, so it is tried only where NVIDIA's kernel driver is running.
    static var isRunning: Bool { access("/dev/nvidiactl", F_OK) == 0 }
    static let absence = "NVIDIA's driver is not running"

    init() throws(HalationError) {
        let table = UnsafeMutablePointer<HalationCUDA>.allocate(capacity: 1)
        defer { table.deallocate() }
        if let missing = String(libav: halation_load_cuda(table)) {
            throw HalationError(.deviceUnavailable, "NVIDIA's driver lacks \(missing)")
        }
        calls = table.pointee
        try check(calls.start(0), "start CUDA")
    }

    /// Turns a failed call's status into an error.
    func check(_ status: Int32, _ action: String) throws(HalationError) {
        guard status != 0 else { return }
        var text: UnsafePointer<CChar>?
        _ = calls.describe(status, &text)
        // That is CUDA_ERROR_OUT_OF_MEMORY.
        throw HalationError(
            status == 2 ? .outOfMemory : .deviceUnavailable,
            "cannot \(action): \(String(libav: text) ?? "CUDA error \(status)")")
    }

    var version: String {
        var number: Int32 = 0
        _ = calls.version(&number)
        return "CUDA \(number / 1_000).\(number % 1_000 / 10)"
    }

    /// The GPUs that the process may use, in libav's order.
    func gpus() throws(HalationError) -> [(name: String, uuid: [UInt8])] {
        var (count, found) = (Int32(0), [(name: String, uuid: [UInt8])]())
        try check(calls.deviceCount(&count), "list GPUs")
        for ordinal in 0..<max(count, 0) {
            var device: Int32 = 0
            var name = [CChar](repeating: 0, count: 256)
            var uuid = [UInt8](repeating: 0, count: 16)
            try check(calls.device(&device, ordinal), "list GPUs")
            try check(calls.name(&name, 255, device), "list GPUs")
            try check(calls.uuid(&uuid, device), "list GPUs")
            found.append((String(terminated: name), uuid))
        }
        return found
    }
}
