import Glibc
import HalationCPU
import HalationCore
import HalationMedia
import HalationPlanning

/// Gives each frame of a video what takes its shake out. That depends only on the frames within
/// four times the smoothing, so every way to a frame agrees.
final class Stabilizer {
    private let file: MediaFile
    private let video: VideoInfo
    private let environment: SourceReader.Environment
    /// The smoothing in frames.
    private let reach: Int
    private var chunks: [Int: [CameraMotion?]] = [:]
    private var offsets: [Int: SIMD3<Double>] = [:]
    private var peaks: [Int: Double] = [:]
    private var tools: (reader: VideoReader, renderer: CPURenderer)?
    private var requests: [Int: BackgroundJobs.Request] = [:]

    /// The most that a frame is moved and turned, which keeps the zoom under 1.5.
    private static let limits = SIMD3(0.1, 0.1, 0.08)

    init(
        _ file: MediaFile, video: VideoInfo, smoothing: Time,
        in environment: SourceReader.Environment
    ) {
        (self.file, self.video, self.environment) = (file, video, environment)
        reach = max((smoothing * (video.fps ?? 1)).rounded, 1)
    }

    /// For the frame before a cutoff. A preview gets nil until the background has done the work.
    func correction(
        before cutoff: Time, interruption: () throws -> Void
    ) throws -> SourceShape.Correction? {
        let index = max((cutoff * (video.fps ?? 1)).roundedUp - 1, 0)
        if offsets.count > 16 * reach + 4_096 { (chunks, offsets, peaks) = ([:], [:], [:]) }
        let needed =
            max(index - 4 * reach, 0) / MotionChunk.length...(index + 4 * reach)
            / MotionChunk.length
        for number in needed where chunks[number] == nil {
            chunks[number] = try motions(inChunk: number, interruption: interruption)
        }
        guard needed.allSatisfy({ chunks[$0] != nil }) else { return nil }
        // Each peak is at least this frame's own need, and so their mean is too.
        let zoom = (index - reach...index + reach).map(peak).reduce(0, +) / Double(2 * reach + 1)
        let offset = offset(at: index)
        return SourceShape.Correction(zoom: zoom, angle: offset.z, shift: SIMD2(offset.x, offset.y))
    }

    private func motions(
        inChunk number: Int, interruption: () throws -> Void
    ) throws -> [CameraMotion?]? {
        let chunk = MotionChunk(file: file, video: video, number: number)
        if let known = chunk.read(from: environment.store) { return known }
        if let background = environment.background {
            requests = requests.filter { abs($0.key - number) < 8 * reach }
            requests[number] = requests[number] ?? background.request(chunk)
            return nil
        }
        let tools =
            try tools ?? (
                chunk.openReader(environment.decoding),
                CPURenderer(cache: environment.cache, threads: 1)
            )
        self.tools = tools
        let found = try chunk.analyse(
            from: tools.reader, with: tools.renderer, interruption: interruption)
        if let draft = try? environment.store.draft(chunk.key),
            (try? chunk.write(found, to: draft.path)) != nil
        {
            _ = try? draft.commit(waitsForDisk: false)
        }
        return found
    }

    private func motion(into index: Int) -> SIMD3<Double>? {
        index < 0 ? nil : chunks[index / MotionChunk.length]?[index % MotionChunk.length]?.amounts
    }

    /// Where the camera is in each of the next frames of a shot, for as long as that lasts.
    private func path(from index: Int, direction: Int) -> [SIMD3<Double>] {
        var places: [SIMD3<Double>] = []
        for step in 1...2 * reach {
            guard let motion = motion(into: direction > 0 ? index + step : index - step + 1)
            else { break }
            places.append((places.last ?? .zero) + motion * Double(direction))
        }
        return places
    }

    /// How far the even path lies from the camera's at a frame. It is a straight line through the
    /// frames around, so a steady pan is left alone. Near a cut or the source's end the window
    /// stays whole and moves inward, since half of one would take shake for a pan.
    private func offset(at index: Int) -> SIMD3<Double> {
        if let known = offsets[index] { return known }
        let (earlier, later) = (path(from: index, direction: -1), path(from: index, direction: 1))
        let before = earlier.prefix(max(reach, 2 * reach - later.count))
        let after = later.prefix(max(reach, 2 * reach - earlier.count))
        let places: [SIMD3<Double>] = Array(before.reversed()) + [.zero] + Array(after)
        var (weights, sum, moment) = (SIMD3<Double>.zero, SIMD3<Double>.zero, SIMD3<Double>.zero)
        for (position, place) in places.enumerated() {
            let time = Double(position - before.count)
            let weight = pow(sin(.pi * Double(position + 1) / Double(places.count + 1)), 2)
            weights += SIMD3(1, time, time * time) * weight
            sum += place * weight
            moment += place * (time * weight)
        }
        let determinant = weights.x * weights.z - weights.y * weights.y
        let line = determinant > 1e-9 ? (sum * weights.z - moment * weights.y) / determinant : .zero
        let offset = line.clamped(lowerBound: -Self.limits, upperBound: Self.limits)
        offsets[index] = offset
        return offset
    }

    /// The most zoom that any frame near another needs, to show no border.
    private func peak(around index: Int) -> Double {
        if let known = peaks[index] { return known }
        let half = video.format.size.vector / video.format.size.vector.min() / 2
        let peak = (index - reach...index + reach).map(offset).reduce(1.0) { peak, offset in
            let corner = half * cos(offset.z) + SIMD2(half.y, half.x) * abs(sin(offset.z))
            return max(peak, (corner / (half - SIMD2(abs(offset.x), abs(offset.y)))).max())
        }
        peaks[index] = peak
        return peak
    }
}
