import CHalationLibav
import CHalationVA
import HalationCore

/// A render node, with its VA-API driver started.
final class VAAPIDevice: Sendable {
    let path: String
    let context: SharedBuffer
    let pools = SurfacePool.Store(capacity: 4)

    init(path: String) throws(HalationError) {
        LibavLog.install()
        try RenderNodes.checkAccess(to: path)
        var options: OpaquePointer?
        defer { av_dict_free(&options) }
        // Without this, a path that is no render node would be tried as an X11 display.
        av_dict_set(&options, "connection_type", "drm", 0)
        var handle: UnsafeMutablePointer<AVBufferRef>?
        let status = av_hwdevice_ctx_create(&handle, AV_HWDEVICE_TYPE_VAAPI, path, options, 0)
        guard status >= 0, let context = try? SharedBuffer(owning: handle) else {
            // libav gives this status only once it has a display, whose driver then fails.
            let isNode = status == -EIO
            throw HalationError(
                .deviceUnavailable,
                isNode
                    ? "no VA-API driver starts on it. Install intel-media-va-driver for Intel, "
                        + "or mesa-va-drivers for AMD."
                    : "it is not a render node, such as /dev/dri/renderD128")
        }
        self.path = path
        self.context = context
    }

    var display: VADisplay? {
        context.contents(as: AVHWDeviceContext.self).pointee.hwctx
            .assumingMemoryBound(to: AVVAAPIDeviceContext.self).pointee.display
    }

    /// What the driver calls itself.
    var driver: String { String(libav: vaQueryVendorString(display)) ?? "an unnamed driver" }

    /// The 4:2:0 profiles of each codec, and the depths that each has.
    private static func profiles(of codec: VideoCodec) -> [(id: VAProfile, depths: [Int])] {
        switch codec {
        case .h264:
            [
                (VAProfileH264High, [8]), (VAProfileH264Main, [8]),
                (VAProfileH264ConstrainedBaseline, [8]),
            ]
        case .hevc: [(VAProfileHEVCMain, [8]), (VAProfileHEVCMain10, [10])]
        case .vp9: [(VAProfileVP9Profile0, [8]), (VAProfileVP9Profile2, [10])]
        case .av1: [(VAProfileAV1Profile0, [8, 10])]
        default: []
        }
    }

    /// The codecs that the driver says that it decodes.
    var decoders: [VideoCodec] {
        VideoCodec.accelerated.filter { codec in
            Self.profiles(of: codec).contains { entrypoints(of: $0.id).contains(VAEntrypointVLD) }
        }
    }

    /// What the driver says that it encodes, where libavcodec can drive that.
    var encoders: [RenderNodeInfo.Encoder] { VideoCodec.accelerated.compactMap(encoder) }

    private func encoder(for codec: VideoCodec) -> RenderNodeInfo.Encoder? {
        let offers = Self.profiles(of: codec).compactMap { profile in
            [VAEntrypointEncSlice, VAEntrypointEncSliceLP].first(
                where: entrypoints(of: profile.id).contains
            )
            .map { (profile: profile.id, depths: profile.depths, entrypoint: $0) }
        }
        guard let first = offers.first, let kind = EncoderKind("\(codec)_vaapi") else { return nil }
        let modes = attribute(VAConfigAttribRateControl, of: first.profile, at: first.entrypoint)
        let known = [
            ("CQP", VA_RC_CQP), ("ICQ", VA_RC_ICQ), ("CBR", VA_RC_CBR), ("VBR", VA_RC_VBR),
            ("QVBR", VA_RC_QVBR), ("AVBR", VA_RC_AVBR),
        ]
        let limits = sizes(of: first.profile, at: first.entrypoint)
        return RenderNodeInfo.Encoder(
            codec: codec, name: kind.name, depths: Set(offers.flatMap(\.depths)).sorted(),
            smallest: limits.smallest, largest: limits.largest,
            rateControls: known.filter { (modes ?? UInt32(VA_RC_CQP)) & UInt32($0.1) != 0 }.map(
                \.0),
            isLowPowerOnly: first.entrypoint == VAEntrypointEncSliceLP)
    }

    private func entrypoints(of profile: VAProfile) -> [VAEntrypoint] {
        var list = [VAEntrypoint](
            repeating: VAEntrypointVLD, count: Int(vaMaxNumEntrypoints(display)))
        var count: Int32 = 0
        let status = vaQueryConfigEntrypoints(display, profile, &list, &count)
        return status == VA_STATUS_SUCCESS ? Array(list.prefix(Int(count))) : []
    }

    private func attribute(
        _ type: VAConfigAttribType, of profile: VAProfile, at entrypoint: VAEntrypoint
    ) -> UInt32? {
        var attribute = VAConfigAttrib(type: type, value: 0)
        let status = vaGetConfigAttributes(display, profile, entrypoint, &attribute, 1)
        return status == VA_STATUS_SUCCESS && attribute.value != VA_ATTRIB_NOT_SUPPORTED
            ? attribute.value : nil
    }

    private func sizes(
        of profile: VAProfile, at entrypoint: VAEntrypoint
    ) -> (smallest: Size?, largest: Size?) {
        var config = AVVAAPIHWConfig()
        guard
            vaCreateConfig(display, profile, entrypoint, nil, 0, &config.config_id)
                == VA_STATUS_SUCCESS
        else { return (nil, nil) }
        defer { vaDestroyConfig(display, config.config_id) }
        var limits = av_hwdevice_get_hwframe_constraints(context.handle, &config)
        defer { av_hwframe_constraints_free(&limits) }
        // libav stands in 0 and the largest integer for what a driver does not say.
        func size(_ width: Int32, _ height: Int32) -> Size? {
            min(width, height) > 0 && max(width, height) < .max
                ? Size(width: Int(width), height: Int(height)) : nil
        }
        guard let limits = limits?.pointee else { return (nil, nil) }
        return (
            size(limits.min_width, limits.min_height), size(limits.max_width, limits.max_height)
        )
    }
}
