import FoundationEssentials
import Glibc
import HalationCore

/// The files through which GPUs are reached without a display.
enum RenderNodes {
    private static let folder = "/dev/dri"

    /// Why there is none, and what to do.
    static let absence =
        "there is no render node in \(folder). Load the GPU's kernel driver, or give a "
        + "container --device \(folder)."

    /// The node that was named, or else all of the machine's. Their numbers may have gaps.
    static func paths(named: URL?) -> [String] {
        if let named { return [named.path] }
        let names = (try? FileManager.default.contentsOfDirectory(atPath: folder)) ?? []
        return names.filter { $0.hasPrefix("renderD") }.sorted().map { "\(folder)/\($0)" }
    }

    /// A node's device number, by which Vulkan names it too. It is 0 for any other file.
    static func number(of path: String) -> UInt64 {
        var status = stat()
        return stat(path, &status) == 0 ? UInt64(status.st_rdev) : 0
    }

    /// Says why a node cannot be opened, which libav would keep to itself.
    static func checkAccess(to path: String) throws(HalationError) {
        let descriptor = open(path, O_RDWR | O_CLOEXEC | O_NONBLOCK | O_NOCTTY)
        guard descriptor < 0 else {
            close(descriptor)
            return
        }
        let number = errno
        var error = HalationError(.deviceUnavailable, doing: "open it", file: nil, errno: number)
        if number == EACCES, let group = group(of: path) {
            error.message += ". Join the group \(group.quoted), and log in again."
        }
        throw error
    }

    /// The name of a file's group, or its number where it has none, as in many containers.
    private static func group(of path: String) -> String? {
        var status = stat()
        guard stat(path, &status) == 0 else { return nil }
        var (entry, found) = (Glibc.group(), UnsafeMutablePointer<Glibc.group>?.none)
        return withUnsafeTemporaryAllocation(of: CChar.self, capacity: 1 << 16) { room in
            guard let start = room.baseAddress,
                getgrgid_r(status.st_gid, &entry, start, room.count, &found) == 0, found != nil
            else { return "\(status.st_gid)" }
            return String(cString: entry.gr_name)
        }
    }
}
