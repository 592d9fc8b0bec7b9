import CHalationLibav
import HalationCore

/// Times a GIF's frames, which last whole hundredths of a second. Each starts on the hundredth
/// nearest to its true time, so that rounding never adds up.
package struct GIFClock {
    /// Players show a frame of less than two hundredths for a tenth of a second.
    package static let highestRate: Rational = 50

    private let fps: Rational
    /// The packet whose end is not known yet.
    private var held: Packet?

    init(fps: Rational) {
        self.fps = fps
    }

    /// Whether a frame is in the GIF. In a faster film, it must be the first of its fiftieth.
    func shows(frame: Int) -> Bool { frame == 0 || start(of: frame) > start(of: frame - 1) }

    private func start(of frame: Int) -> Int64 {
        let time = Rational(frame) / fps
        return Int64(fps > Self.highestRate ? (time * 50).roundedDown * 2 : (time * 100).rounded)
    }

    /// Takes a packet whose timestamp counts frames, and returns the one before it.
    mutating func exchange(_ packet: Packet) -> Packet? {
        let start = start(of: Int(packet.handle.pointee.pts))
        packet.handle.pointee.time_base = AVRational(num: 1, den: 100)
        packet.handle.pointee.pts = start
        packet.handle.pointee.dts = start
        defer { held = packet }
        return ended(at: start)
    }

    /// The last packet.
    func finish(frameCount: Int) -> Packet? { ended(at: start(of: frameCount)) }

    private func ended(at end: Int64) -> Packet? {
        if let held { held.handle.pointee.duration = max(end - held.handle.pointee.pts, 2) }
        return held
    }
}
