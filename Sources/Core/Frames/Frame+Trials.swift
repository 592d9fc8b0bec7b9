import Glibc

// The pictures with which hardware is tried, and the measures of what it makes of them.
extension Frame {
    /// Two rows of colour bars, which move on by a quarter of a bar with each `step`. Flat colours
    /// survive any quality, so only a fault takes a frame far from them.
    package static func chart(_ format: FrameFormat, step: Int = 0) throws -> Frame {
        let frame = try FramePool(capacity: 0).makeFrame(format)
        let levels = [0.3, 0.7, 0.4, 0.8, 0.2, 0.6, 0.25, 0.75]
        for (component, place) in format.pixels.components.enumerated() {
            guard let place else { continue }
            let (size, plane) = (format.size(ofPlane: place.plane), frame.planes[place.plane])
            for y in 0..<size.height {
                let half = y < size.height / 2 ? 0 : 1
                guard y == half * (size.height / 2) else {
                    let row = plane.base + y * plane.stride
                    row.copyMemory(
                        from: row - plane.stride, byteCount: format.rowBytes(ofPlane: place.plane))
                    continue
                }
                for x in 0..<size.width {
                    let bar = (32 * x / size.width + step) / 4 + 3 * half
                    let level = component == 3 ? 1 : levels[(bar * (2 * component + 1)) % 8]
                    frame[component: component, x, y] = Int(level * format.pixels.maximum)
                }
            }
        }
        return frame
    }

    /// A frame in NV12 or P010 in which no sample says anything of another.
    package static func noise(in format: FrameFormat, seed: Int) throws -> Frame {
        let frame = try FramePool(capacity: 0).makeFrame(format)
        let mask: UInt64 = format.pixels.padding == 0 ? .max : 0xFFC0_FFC0_FFC0_FFC0
        let words = frame.planes[0].base.assumingMemoryBound(to: UInt64.self)
        let count = format.byteCount / 8
        var (state, index) = (UInt64(seed), 0)
        while index < count {
            // Knuth's MMIX generator. Its low bits repeat soon, so the high ones are folded in.
            state = state &* 6_364_136_223_846_793_005 &+ 1_442_695_040_888_963_407
            words[index] = (state ^ state >> 32) & mask
            index += 1
        }
        return frame
    }

    /// Whether another frame has the same size, layout and samples.
    package func hasSamples(of other: Frame) -> Bool {
        guard format.size == other.format.size, format.pixels == other.format.pixels else {
            return false
        }
        return format.layout.enumerated().allSatisfy { index, layout in
            let (own, theirs) = (planes[index], other.planes[index])
            let count = format.rowBytes(ofPlane: index)
            return (0..<layout.rows).allSatisfy {
                memcmp(own.base + $0 * own.stride, theirs.base + $0 * theirs.stride, count) == 0
            }
        }
    }

    /// Each component's differences from a frame of the same size and depth, in code values of
    /// 255, on a grid of at most `side` places each way that takes in the edges.
    package func differences(from other: Frame, side: Int) -> [[Double]] {
        format.pixels.components.enumerated().compactMap { component, place in
            guard let size = place.map({ format.size(ofPlane: $0.plane) }) else { return nil }
            let (columns, rows) = (size.width.spread(over: side), size.height.spread(over: side))
            return rows.flatMap { y in
                columns.map { x in
                    let gap = self[component: component, x, y] - other[component: component, x, y]
                    return Double(abs(gap)) * 255 / format.pixels.maximum
                }
            }
        }
    }

    /// The PSNR in decibels of the component that is furthest from another frame's, up to 99.
    package func minPSNR(against other: Frame) -> Double {
        let errors = differences(from: other, side: 32).map { gaps in
            gaps.reduce(0) { $0 + $1 * $1 } / Double(gaps.count)
        }
        return min(10 * log10(255 * 255 / (errors.max() ?? 0)), 99)
    }
}

extension Int {
    /// At most `count` of the numbers below this one, evenly from the first to the last.
    fileprivate func spread(over count: Int) -> [Int] {
        self <= count ? Array(0..<self) : (0..<count).map { $0 * (self - 1) / (count - 1) }
    }
}
