import CHalationLibav
import HalationCore

/// Writes a QuickTime file that is cheap to decode and to seek in, with each frame at its own time.
package final class ProxyWriter {
    private let codec: Codec
    private let muxer: Muxer
    private let ticksPerSecond: Int
    private let frameTicks: Int
    private var lastTick = -1

    /// The pixels that a proxy of such a source has: H.264's, or ProRes's for transparency.
    package static func pixels(for source: PixelFormat) -> PixelFormat {
        guard !source.hasAlpha else { return PixelFormat(.yuv, depth: 10, hasAlpha: true) }
        return PixelFormat(.yuv, depth: source.depth > 8 ? 10 : 8, chromaShift: .one)
    }

    /// `rate` and `ticksPerSecond` are the source's.
    package init(path: String, format: FrameFormat, rate: Rational, ticksPerSecond: Int) throws {
        // A frame's time is a number of the source's ticks or of its frames. A clock that counts
        // both keeps it exactly, and one this fine keeps any other to a microsecond.
        let finest = 2_000_000
        let common = Rational(ticksPerSecond, rate.numerator).numerator * rate.numerator
        let unit = [common, ticksPerSecond].first { (1...finest).contains($0) } ?? 1
        self.ticksPerSecond = finest / unit * unit
        frameTicks = (Rational(self.ticksPerSecond) / rate).rounded
        let hasAlpha = format.pixels.hasAlpha
        codec = try Codec(encoder: hasAlpha ? "prores_aw" : "libx264")
        codec.takePictures(in: format, rate: rate, tick: Rational(1, self.ticksPerSecond))
        codec.useGlobalHeader()
        // `ultrafast` leaves out B-frames, CABAC and deblocking, which are what decoding costs.
        // With a key frame in every six, no seek decodes for more than a few milliseconds.
        let options = hasAlpha ? ["profile": "4"] : ["preset": "ultrafast", "qp": "21", "g": "6"]
        for (key, value) in options {
            try codec.set(key, to: value)
        }
        try codec.open(orFailWith: .encoderUnavailable)
        muxer = try Muxer("mov", at: "file:\(path)")
        try muxer.add(.video, from: codec)
        try muxer.start()
    }

    package var byteCount: Int { muxer.byteCount }

    package func write(_ frame: Frame, at time: Time) throws {
        lastTick = max((time * Rational(ticksPerSecond)).rounded, lastTick + 1)
        try write(codec.encode(frame, at: lastTick))
    }

    package func finish() throws {
        try write(codec.encode(nil))
        try muxer.finish()
    }

    private func write(_ packets: [Packet]) throws {
        for packet in packets {
            packet.handle.pointee.duration = Int64(frameTicks)
            try muxer.write(packet, to: .video)
        }
    }
}
