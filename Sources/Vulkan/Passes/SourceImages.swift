import HalationCore

/// A source frame's planes on the device, and the staging memory that they arrive through.
final class SourceImages {
    let layout: [PlaneLayout]
    let planes: [Image]
    /// The serial number of the frame that the images hold.
    private(set) var serial: Int?
    /// Frames that are on the device already need none.
    private var staging: HostBuffer?

    init(format: FrameFormat, on device: Device) throws {
        layout = format.layout
        planes = try layout.map {
            try Image(.plane, size: Size(width: $0.stride / 4, height: $0.rows), on: device)
        }
    }

    /// Records the frame's upload, unless it is there already, as a still is after its first.
    func upload(_ frame: Frame, in commands: Commands) throws {
        guard serial != frame.serial else { return }
        let source = try frame.buffer(on: commands.device, staging: &staging)
        serial = frame.serial
        commands.borrowing(source) {
            for (plane, image) in zip(layout, planes) {
                commands.copy(source, offset: plane.offset, to: image)
            }
        }
    }
}
