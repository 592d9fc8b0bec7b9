import CHalationLibav
import CHalationVA
import Glibc
import HalationCore

extension VAAPIDevice: VideoDevice {
    var address: DeviceAddress { .vaapi(path: path) }
    var surfacePixels: AVPixelFormat { AV_PIX_FMT_VAAPI }

    var offer: DeviceOffer {
        DeviceOffer(
            driver: driver, gpu: .renderNode(RenderNodes.number(of: path)),
            decoders: decoders.map(\.name),
            encoders: Dictionary(uniqueKeysWithValues: encoders.map { ($0.name, $0.depths) }))
    }

    /// Left to itself, libavcodec before 7 makes 24 surfaces for each decoder, and no more.
    func prepare(_ decoder: Codec) {
        decoder.handle.pointee.opaque = Unmanaged.passUnretained(self).toOpaque()
        decoder.handle.pointee.get_format = { decoder, formats in
            guard let decoder, let formats, let device = decoder.pointee.opaque else {
                return AV_PIX_FMT_NONE
            }
            let chosen = avcodec_default_get_format(decoder, formats)
            if chosen == AV_PIX_FMT_VAAPI {
                // Without a pool it fails in its own way, and comes back to ask for software.
                try? Unmanaged<VAAPIDevice>.fromOpaque(device).takeUnretainedValue()
                    .givePool(to: decoder)
            }
            return chosen
        }
    }

    private func givePool(to decoder: UnsafeMutablePointer<AVCodecContext>) throws {
        var wanted: UnsafeMutablePointer<AVBufferRef>?
        try avcodec_get_hw_frames_parameters(decoder, context.handle, surfacePixels, &wanted)
            .check(.deviceUnavailable, "make surfaces")
        let pool = try SurfacePool.like(SharedBuffer(owning: wanted), on: self, isForDecoding: true)
        decoder.pointee.hw_frames_ctx = try pool.context.newReference()
    }

    func upload(_ picture: CodecFrame, to surface: CodecFrame) throws {
        // Before 23.3, Mesa maps only the luma of a discrete Radeon's P010, and says nothing. libav
        // maps a surface that is to be read by way of an image, which it then puts.
        let reading = driver.hasPrefix("Mesa") ? AV_HWFRAME_MAP_READ : 0
        let flags = Int32(AV_HWFRAME_MAP_WRITE | AV_HWFRAME_MAP_OVERWRITE | reading)
        let mapped = try CodecFrame()
        mapped.handle.pointee.format = picture.handle.pointee.format
        let (status, complaint) = LibavLog.listen {
            defer { av_frame_unref(mapped.handle) }
            let status = av_hwframe_map(mapped.handle, surface.handle, flags)
            return status < 0 ? status : av_frame_copy(mapped.handle, picture.handle)
        }
        // Putting the image is part of unmapping it, whose failure is only logged.
        try (status >= 0 && complaint != nil ? -EIO : status)
            .check(.encoderFailed, "upload a frame", detail: complaint)
    }

    func copy(_ surface: CodecFrame, to buffer: any DeviceBuffer) throws -> SurfaceLayout {
        try exporting(surface, for: VA_EXPORT_SURFACE_READ_ONLY, buffer.read)
    }

    func copy(_ buffer: any DeviceBuffer, to surface: CodecFrame) throws -> SurfaceLayout {
        try exporting(surface, for: VA_EXPORT_SURFACE_WRITE_ONLY, buffer.write)
    }

    private func exporting(
        _ surface: CodecFrame, for access: Int32, _ body: (DMABufSurface) throws -> Void
    ) throws -> SurfaceLayout {
        defer { withExtendedLifetime(surface) {} }
        let id = VASurfaceID(truncatingIfNeeded: UInt(bitPattern: surface.handle.pointee.data.3))
        // An export does not wait for the driver's own work on a surface.
        try check(vaSyncSurface(display, id), "finish a surface")
        var description = VADRMPRIMESurfaceDescriptor()
        let status = vaExportSurfaceHandle(
            display, id, UInt32(VA_SURFACE_ATTRIB_MEM_TYPE_DRM_PRIME_2),
            UInt32(access | VA_EXPORT_SURFACE_SEPARATE_LAYERS), &description)
        guard status != VA_STATUS_ERROR_UNIMPLEMENTED else {
            throw Verdict.absent("its driver exports no surfaces")
        }
        try check(status, "export a surface")
        let descriptors = (0..<description.num_objects).map {
            halation_va_descriptor(&description, $0)
        }
        defer { for descriptor in descriptors { close(descriptor) } }
        let planes = try (0..<description.num_layers).map { index in
            let layer = halation_va_layer(&description, index)
            guard layer.planeCount == 1 else {
                throw HalationError(.deviceFailed, "its surfaces are compressed")
            }
            return DMABufSurface.Plane(
                descriptor: layer.descriptor, modifier: layer.modifier, offset: Int(layer.offset),
                pitch: Int(layer.pitch))
        }
        let size = Size(width: Int(description.width), height: Int(description.height))
        try body(DMABufSurface(size: size, planes: planes))
        return planes.flatMap { [$0.modifier, UInt64($0.offset), UInt64($0.pitch)] }
    }

    private func check(_ status: VAStatus, _ action: String) throws(HalationError) {
        guard status != VA_STATUS_SUCCESS else { return }
        throw HalationError(
            .deviceFailed, "cannot \(action): \(String(cString: vaErrorStr(status)))")
    }
}
