/// Values that go to device-local memory through staging, and grow their buffers as needed.
final class StagedBuffer {
    private let device: Device
    private var staging: HostBuffer
    private(set) var buffer: Buffer

    init(on device: Device) throws {
        self.device = device
        staging = try HostBuffer(on: device, byteCount: 1 << 16, for: .upload)
        buffer = try Buffer(on: device, byteCount: 1 << 16)
    }

    func upload(byteCount: Int, in commands: Commands, fill: (HostBuffer) -> Void) throws {
        if byteCount > buffer.byteCount {
            staging = try HostBuffer(on: device, byteCount: byteCount * 3 / 2, for: .upload)
            buffer = try Buffer(on: device, byteCount: byteCount * 3 / 2)
        }
        fill(staging)
        commands.copy(staging.buffer, to: buffer, byteCount: byteCount)
    }
}
