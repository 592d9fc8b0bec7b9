import CHalationLibav
import HalationCore

/// A decoder or an encoder.
final class Codec {
    let handle: UnsafeMutablePointer<AVCodecContext>
    let name: String

    init(_ kind: UnsafePointer<AVCodec>) throws {
        LibavLog.install()
        handle = try allocated(avcodec_alloc_context3(kind))
        name = String(cString: kind.pointee.name)
    }

    deinit {
        var handle = Optional(handle)
        avcodec_free_context(&handle)
    }

    /// Whether the codec has an option of its own by this name.
    func hasOption(_ key: String) -> Bool {
        av_opt_find(handle, key, nil, 0, AV_OPT_SEARCH_CHILDREN) != nil
    }

    func set(_ key: String, to value: String) throws {
        guard hasOption(key) else {
            throw HalationError(.invalidSettings, "\(name) has no option \(key.quoted)")
        }
        let (status, complaint) = LibavLog.listen {
            av_opt_set(handle, key, value, AV_OPT_SEARCH_CHILDREN)
        }
        try status.check(
            .invalidSettings, "set \(name)'s \(key) to \(value.quoted)", detail: complaint)
    }

    /// Starts the codec, once it has been set up. A failure has the given code.
    func open(orFailWith code: HalationError.Code) throws {
        let (status, complaint) = LibavLog.listen { avcodec_open2(handle, nil, nil) }
        try status.check(code, "start \(name)", detail: complaint)
    }

    /// Gives an encoder a frame, or nil after the last, and returns the packets that it finished.
    func encode(_ frame: CodecFrame?) throws -> [Packet] {
        let (status, complaint) = LibavLog.listen { avcodec_send_frame(handle, frame?.handle) }
        try status.check(.encoderFailed, "encode with \(name)", detail: complaint)
        var packets: [Packet] = []
        while true {
            let packet = try Packet()
            let (status, complaint) = LibavLog.listen {
                avcodec_receive_packet(handle, packet.handle)
            }
            if status == HALATION_AGAIN || status == HALATION_END { return packets }
            try status.check(.encoderFailed, "encode with \(name)", detail: complaint)
            packet.handle.pointee.time_base = handle.pointee.time_base
            packets.append(packet)
        }
    }
}
