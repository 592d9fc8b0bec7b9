import CHalationVidStab
import HalationCore

/// Finds how a camera has moved from each frame to the next. libvidstab matches patches to the
/// pixel, and each match is then refined to a small part of one.
package final class MotionDetector {
    private let state = UnsafeMutablePointer<VSMotionDetect>.allocate(capacity: 1)
    private var previous: Frame?

    /// In a smaller picture libvidstab has no room for its patches.
    package static let minSide = 96
    /// Half the side of the patch that a match is refined on.
    private static let reach = 8
    private static let isSilenced: Void = halation_silence_vidstab()

    /// For frames of this size, with 8-bit luma in their first plane.
    package init(size: Size) throws {
        Self.isSilenced
        state.initialize(to: VSMotionDetect())
        var (info, settings) = (VSFrameInfo(), vsMotionDetectGetDefaultConfig(nil))
        vsFrameInfoInit(&info, Int32(size.width), Int32(size.height), PF_GRAY8)
        (settings.numThreads, settings.contrastThreshold) = (1, 0.05)
        (settings.accuracy, settings.stepSize) = (5, 4)
        guard vsMotionDetectInit(state, &settings, &info) == 0 else {
            throw HalationError(.outOfMemory, "cannot start looking for the camera's motion")
        }
    }

    deinit {
        vsMotionDetectionCleanup(state)
        state.deallocate()
    }

    /// Where the frame's points lay in the one before. Nil for the first, and after a cut.
    package func motion(to frame: Frame) -> CameraMotion? {
        var (picture, found) = (VSFrame(), LocalMotions())
        picture.data.0 = frame.planes[0].base.assumingMemoryBound(to: UInt8.self)
        picture.linesize.0 = Int32(frame.planes[0].stride)
        guard vsMotionDetection(state, &found, &picture) == 0 else { return nil }
        defer { vs_vector_del(&found) }
        guard let before = exchange(&previous, with: frame) else { return nil }
        let size = frame.format.size.vector
        let matches = (0..<vs_vector_size(&found)).compactMap { index -> CameraMotion.Match? in
            let local = vs_vector_get(&found, index).load(as: LocalMotion.self)
            let place = SIMD2(Int(local.f.x), Int(local.f.y))
            return Self.refining(
                SIMD2(Double(local.v.x), Double(local.v.y)), at: place, in: frame, from: before
            ).map {
                ((SIMD2(place) - size / 2) / size.min(), $0 / size.min())
            }
        }
        return CameraMotion(fitting: matches, pixel: 1 / size.min())
    }

    /// Lucas and Kanade's steps on one patch. Nil where it has no corner, or leaves the picture.
    private static func refining(
        _ rough: SIMD2<Double>, at place: SIMD2<Int>, in frame: Frame, from before: Frame
    ) -> SIMD2<Double>? {
        let inside = { (point: SIMD2<Int>) in
            all(point .> reach) && all(point .< frame.format.size.sides &- reach &- 1)
        }
        var shift = rough
        let (own, other) = (frame.planes[0], before.planes[0])
        func level(_ plane: Frame.Plane, _ x: Int, _ y: Int) -> Double {
            Double(plane.base.load(fromByteOffset: y * plane.stride + x, as: UInt8.self))
        }
        for _ in 0..<3 {
            let whole = SIMD2<Int>(shift, rounding: .down)
            guard inside(place), inside(place &+ whole) else { return nil }
            let (right, down) = (shift.x - Double(whole.x), shift.y - Double(whole.y))
            var (xx, xy, yy, alongX, alongY) = (0.0, 0.0, 0.0, 0.0, 0.0)
            for y in stride(from: place.y - reach, through: place.y + reach, by: 2) {
                for x in stride(from: place.x - reach, through: place.x + reach, by: 2) {
                    let (u, v) = (x + whole.x, y + whole.y)
                    let upper = level(other, u, v) * (1 - right) + level(other, u + 1, v) * right
                    let lower =
                        level(other, u, v + 1) * (1 - right) + level(other, u + 1, v + 1) * right
                    let gap = level(own, x, y) - upper * (1 - down) - lower * down
                    let across = (level(own, x + 1, y) - level(own, x - 1, y)) / 2
                    let along = (level(own, x, y + 1) - level(own, x, y - 1)) / 2
                    (xx, xy, yy) = (xx + across * across, xy + across * along, yy + along * along)
                    (alongX, alongY) = (alongX + across * gap, alongY + along * gap)
                }
            }
            let determinant = xx * yy - xy * xy
            guard determinant > 10 * (xx + yy) else { return nil }
            shift += SIMD2(yy * alongX - xy * alongY, xx * alongY - xy * alongX) / determinant
            guard all((shift - rough) * (shift - rough) .< 9) else { return nil }
        }
        return shift
    }
}
