import CHalationLibav
import HalationCore

/// Finds out whether hardware can do an export, by doing a few frames of it. What a driver says
/// of itself is no proof: some open and then fail, and some write another size or lose colour.
struct EncoderTrial {
    /// What software makes of an encoder's stream.
    struct Result {
        /// In the encoder's own format, or nil if software has no decoder for it.
        var frames: [Frame]?
        var parameterSets: [UInt8]?
        var transfer = FrameTransfers.Way.none
    }

    /// The stream's pictures are larger than they should be, by this much with what it crops.
    private struct Padded: Error {
        let padding: SIMD2<Int>
        let verdict: Verdict
    }

    var recipe: VideoEncoder.Recipe

    /// Enough for I, P and B, a key frame that is forced, and one after it.
    private static let (frameCount, keyFrame) = (6, 4)
    /// In decibels. The chart is at 13 with no colour, and at 17 against its next frame.
    private static let minPSNR = 22.0

    /// Tries each way to drive the encoder, and passes with the first that works.
    func tune(as check: HardwareCheck) throws -> Verdict {
        var fault: any Error = Verdict.absent("it has no mode for this")
        for tuning in HardwareTuning.candidates(
            for: recipe.kind, settings: recipe.settings, on: recipe.device)
        {
            var trial = self
            trial.recipe.tuning = tuning
            do {
                do {
                    return try trial.pass(as: check)
                } catch let padded as Padded {
                    trial.recipe.tuning.padding = padded.padding
                    return try trial.pass(as: check)
                }
            } catch {
                fault = (error as? Padded)?.verdict ?? error
                // A plainer mode must not be chosen for good because the device was busy.
                if Verdict.after(fault).reach == .moment { break }
            }
        }
        throw fault
    }

    /// Encodes a moving chart, each frame of which goes through `prepare` first.
    func pass(
        as check: HardwareCheck, prepare: (Frame) throws -> Frame = { $0 }
    ) throws -> Verdict {
        let format = try recipe.format()
        let charts = try (0..<Self.frameCount).map { try Frame.chart(format, step: $0) }
        let prepared = try charts.map(prepare)
        let result = try encode(prepared)
        let quality = zip(result.frames ?? [], charts).map { $0.minPSNR(against: $1) }.min()
        let measure = quality.map { "\($0.formatted(places: 1)) dB" } ?? "not decoded"
        guard quality ?? .infinity >= Self.minPSNR else {
            throw failure("came out as another picture, at \(measure)")
        }
        var tuning = recipe.tuning
        tuning.parameterSets = result.parameterSets
        let detail = [tuning.rateControl, measure].compactMap(\.self).joined(separator: ", ")
        return .passed(try detail + speed(with: prepared, as: check), finding: .encoder(tuning))
    }

    func speed(with frames: [Frame], as check: HardwareCheck) throws -> String {
        guard check.isTimed else { return "" }
        var (encoder, count) = (try open(), 0)
        return try check.speed {
            _ = try encoder.encode(frames[count % frames.count])
            count += 1
        }
    }

    func encode(_ frames: [Frame]) throws -> Result {
        let encoder = try open()
        // A failure may show only when the encoder is drained.
        let packets =
            try frames.enumerated().flatMap { try encoder.encode($1, asKey: $0 == Self.keyFrame) }
            + encoder.finish()
        let forced = packets.first { $0.frame == Self.keyFrame }
        guard !encoder.spansSegments || forced?.isKey != false else {
            throw failure("wrote no key frame where it was told to")
        }
        let decoded = try decode(packets, from: encoder)
        guard decoded?.count ?? frames.count == frames.count else {
            throw failure("does not decode")
        }
        return Result(
            frames: decoded, parameterSets: encoder.writtenParameterSets, transfer: encoder.transfer
        )
    }

    private func open() throws -> VideoEncoder {
        do {
            return try VideoEncoder(recipe, threads: 1)
        } catch let error where recipe.kind.isNVENC {
            // NVENC has no list of what it offers.
            throw Verdict.after(error).asAbsent
        }
    }

    private func failure(_ fault: String) -> Verdict {
        .after(HalationError(.encoderUnavailable, "a trial of \(recipe.kind.name) \(fault)"))
    }

    private func decode(_ packets: [Packet], from encoder: VideoEncoder) throws -> [Frame]? {
        guard let kind = avcodec_find_decoder(recipe.kind.id) else { return nil }
        let decoder = try Codec(kind)
        // The size must come from the stream alone.
        try decoder.setHeader(encoder.codec.header)
        try decoder.open(orFailWith: .encoderUnavailable)
        var frames: [Frame] = []
        let (format, converter) = (encoder.format, PixelConverter())
        for packet in packets + [nil] {
            avcodec_send_packet(decoder.handle, packet?.handle)
            while case let picture = try CodecFrame(),
                avcodec_receive_frame(decoder.handle, picture.handle) >= 0
            {
                guard picture.size == format.size else {
                    throw fault(ofSize: picture.size, for: format.size, in: decoder)
                }
                frames.append(
                    try converter.convert(picture, to: format.pixels.libav).shared(as: format))
            }
        }
        return frames
    }

    /// Some Radeons code whole blocks and crop nothing, which H.264 and HEVC can be told later.
    private func fault(ofSize found: Size, for wanted: Size, in decoder: Codec) -> any Error {
        let verdict = failure("came out as \(found), not \(wanted)")
        let context = decoder.handle.pointee
        let padding = SIMD2(Int(context.coded_width), Int(context.coded_height)) &- wanted.sides
        let canCrop = [AV_CODEC_ID_H264, AV_CODEC_ID_HEVC].contains(recipe.kind.id)
        guard canCrop, recipe.kind.isVAAPI, padding.min() >= 0 else { return verdict }
        return Padded(padding: padding, verdict: verdict)
    }
}
