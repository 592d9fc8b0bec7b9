import HalationCore

/// A source frame's planes on the device, and the staging memory that they arrive through.
final class SourceImages {
    let layout: [PlaneLayout]
    let planes: [Image]
    /// The serial number of the frame that the images hold.
    private(set) var serial: Int?
    private let staging: HostBuffer

    init(format: FrameFormat, on device: Device) throws {
        layout = format.layout
        planes = try layout.map {
            try Image(.plane, size: Size(width: $0.stride / 4, height: $0.rows), on: device)
        }
        staging = try HostBuffer(on: device, byteCount: format.byteCount, for: .upload)
    }

    /// Records the frame's upload, unless it is there already, as a still is after its first.
    func upload(_ frame: Frame, in commands: Commands) {
        guard serial != frame.serial else { return }
        serial = frame.serial
        frame.copy(to: staging.base)
        for (plane, image) in zip(layout, planes) {
            commands.copy(staging.buffer, offset: plane.offset, to: image)
        }
    }
}
