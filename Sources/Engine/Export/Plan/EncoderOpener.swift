/// Opens the encoder for a request's picture, and warns of what that cannot keep.
struct EncoderOpener {
    let request: ExportRequest
    let codec: VideoCodec
    let warnings: WarningLog

    /// `choice` stands in for the request's. After a `fault` of the hardware, it is software.
    func open(
        on resources: EngineResources, as choice: EncoderChoice? = nil, after fault: String? = nil
    ) throws -> VideoEncoder {
        let film = request.composition
        let target = VideoTarget(
            codec: codec, container: request.container, size: film.size, fps: film.fps,
            color: film.color, hasAlpha: film.isTransparent)
        var settings = request.settings.encoding
        settings.encoder = choice ?? settings.encoder
        let selection = EncoderSelection(
            target, settings: settings, threads: resources.settings.threads,
            devices: resources.devices, sharing: resources.sharing)
        let (encoder, warning) = try fault.map(selection.fallBack) ?? selection.open()
        try warnings.add(warning)
        for loss in losses(in: encoder.format) {
            try warnings.add(HalationError(.invalidSettings, loss))
        }
        return encoder
    }

    private func losses(in format: FrameFormat) -> [String] {
        let film = request.composition
        var losses: [String] = []
        if request.container == .gif, film.fps > GIFClock.highestRate {
            losses.append(
                "players slow a GIF down above \(GIFClock.highestRate) frames a second, so "
                    + "some frames are left out")
        }
        if format.size != film.size {
            losses.append("subsampled video has even sides, so \(film.size) becomes \(format.size)")
        }
        if film.isTransparent, !format.pixels.hasAlpha {
            losses.append(
                "this output has no transparency, so the background is black. Use ProRes, "
                    + "FFV1, VP9 or PNG.")
        }
        return losses
    }
}
