import FoundationEssentials
import HalationCore

/// An engine's way to the machine's video hardware: which there is, what has been proven of it, and
/// one open device for all who use it at a time.
package final class VideoDevices: Sendable {
    private struct Opened {
        weak var device: (any VideoDevice)?
    }

    package let checker: any HardwareChecker
    private let vaapiDevice: URL?
    private let gpu: @Sendable () -> GPUIdentity?
    private let opened = Guarded<[DeviceAddress: Opened]>([:])

    /// `gpu` is the one that renders, if one does.
    package init(
        vaapiDevice: URL?, checker: any HardwareChecker,
        gpu: @escaping @Sendable () -> GPUIdentity?
    ) {
        (self.vaapiDevice, self.checker, self.gpu) = (vaapiDevice, checker, gpu)
    }

    /// In the order in which they are tried: a node that was named, then the GPU that renders.
    var addresses: [DeviceAddress] {
        let nodes = RenderNodes.paths(named: vaapiDevice)
        guard nodes.count > 1 || CUDA.isRunning else { return nodes.map(DeviceAddress.vaapi) }
        return Self.ordered(
            nodes: nodes.map { ($0, RenderNodes.number(of: $0)) }, isNamed: vaapiDevice != nil,
            hasCUDA: CUDA.isRunning, renderingOn: gpu())
    }

    package static func ordered(
        nodes: [(path: String, number: UInt64)], isNamed: Bool, hasCUDA: Bool,
        renderingOn gpu: GPUIdentity?
    ) -> [DeviceAddress] {
        let near = nodes.filter { $0.number == gpu?.renderNode }
        let far = nodes.filter { $0.number != gpu?.renderNode }
        let vaapi = (near + far).map { DeviceAddress.vaapi(path: $0.path) }
        let cuda = hasCUDA ? [DeviceAddress.cuda(uuid: gpu?.uuid)] : []
        return gpu?.isNVIDIA == true && !isNamed ? cuda + vaapi : vaapi + cuda
    }

    /// What a device says of itself, which it is first asked in another process.
    func offer(at address: DeviceAddress) throws -> DeviceOffer {
        try address.node.map(RenderNodes.checkAccess)
        guard case .device(let offer) = try checker.prove(HardwareCheck(.device(address))) else {
            throw HalationError(.deviceUnavailable, "it says nothing of itself")
        }
        return offer
    }

    /// A device is closed with its last user, so that the next job outlives a reset of the GPU.
    func open(_ address: DeviceAddress) throws -> any VideoDevice {
        try opened.withLock { opened in
            if let device = opened[address]?.device { return device }
            let device: any VideoDevice =
                switch address {
                case .vaapi(let path): try VAAPIDevice(path: path)
                case .cuda(let uuid): try CUDADevice(uuid: uuid)
                }
            opened[address] = Opened(device: device)
            return device
        }
    }
}
