import HalationCore

/// Where a GPU's video engines are reached.
package enum DeviceAddress: Hashable, Sendable, Codable, CustomStringConvertible {
    case vaapi(path: String)
    /// The NVIDIA GPU with this UUID, or else the first.
    case cuda(uuid: [UInt8]?)

    /// The path of its render node, for VA-API.
    package var node: String? {
        if case .vaapi(let path) = self { path } else { nil }
    }

    var decoder: DecoderChoice { node == nil ? .nvdec : .vaapi }

    /// libavcodec's name for its encoder of a codec.
    func encoderName(for codec: VideoCodec) -> String {
        "\(codec)_\(node == nil ? "nvenc" : "vaapi")"
    }

    package var description: String { node ?? "CUDA" }
}
