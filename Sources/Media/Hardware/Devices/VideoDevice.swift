import CHalationLibav
import HalationCore

/// The numbers by which a driver has said how a surface lies in memory.
typealias SurfaceLayout = [UInt64]

/// An open device, whose pictures are called surfaces.
protocol VideoDevice: AnyObject, Sendable {
    var address: DeviceAddress { get }
    /// libav's `AVHWDeviceContext`.
    var context: SharedBuffer { get }
    var offer: DeviceOffer { get }
    /// The pixel format that stands for one of its surfaces.
    var surfacePixels: AVPixelFormat { get }
    var pools: SurfacePool.Store { get }

    /// Sets up a decoder that is yet to be opened, and that does not outlive the device.
    func prepare(_ decoder: Codec)

    func upload(_ picture: CodecFrame, to surface: CodecFrame) throws

    /// These two stay on the GPU, and block until the copy is done.
    func copy(_ surface: CodecFrame, to buffer: any DeviceBuffer) throws -> SurfaceLayout
    func copy(_ buffer: any DeviceBuffer, to surface: CodecFrame) throws -> SurfaceLayout
}
