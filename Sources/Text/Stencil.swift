import CHalationASS
import HalationCore

/// One colour and where it goes: some letters, their outline, their shadow or their box.
struct Stencil: Equatable {
    private let origin: SIMD2<Int>
    private let size: Size
    /// Red, green, blue and transparency, from the highest byte down.
    private let color: UInt32
    /// How much of each pixel it covers, of 255, row by row.
    private let coverage: [UInt8]

    /// A copy of one of libass's images, unless that is clear.
    init?(_ image: ASS_Image) {
        guard image.w > 0, image.h > 0, image.color & 0xFF != 0xFF, let bitmap = image.bitmap else {
            return nil
        }
        origin = SIMD2(Int(image.dst_x), Int(image.dst_y))
        size = Size(width: Int(image.w), height: Int(image.h))
        color = image.color
        var coverage: [UInt8] = []
        coverage.reserveCapacity(size.area)
        for row in 0..<size.height {
            coverage += UnsafeBufferPointer(
                start: bitmap + row * Int(image.stride), count: size.width)
        }
        self.coverage = coverage
    }

    /// The corners of what it covers on the canvas, the high one just outside. libass pads its
    /// images, so that is less than their size.
    fileprivate var inked: (low: SIMD2<Int>, high: SIMD2<Int>)? {
        var (low, high) = (size.sides, SIMD2<Int>.zero)
        for y in 0..<size.height {
            let row = coverage[y * size.width..<(y + 1) * size.width]
            guard let first = row.firstIndex(where: { $0 != 0 }),
                let last = row.lastIndex(where: { $0 != 0 })
            else { continue }
            low = SIMD2(min(low.x, first - row.startIndex), min(low.y, y))
            high = SIMD2(max(high.x, last + 1 - row.startIndex), y + 1)
        }
        return high.y > 0 ? (origin &+ low, origin &+ high) : nil
    }

    /// Lays the colour over an RGBA frame with straight alpha, whose top left is at `corner`.
    fileprivate func paint(on frame: Frame, at corner: SIMD2<Int>) {
        guard let (low, high) = inked else { return }
        let planes = frame.format.pixels.components.compactMap { $0.map { frame.planes[$0.plane] } }
        let (red, green, blue) = (
            Float(color >> 24), Float(color >> 16 & 0xFF), Float(color >> 8 & 0xFF)
        )
        let opacity = Float(0xFF - color & 0xFF) / (255 * 255)
        for y in low.y..<high.y {
            let rows = planes.map {
                ($0.base + (y - corner.y) * $0.stride + (low.x - corner.x))
                    .assumingMemoryBound(to: UInt8.self)
            }
            let (reds, greens, blues, alphas) = (rows[0], rows[1], rows[2], rows[3])
            let start = (y - origin.y) * size.width + low.x - origin.x
            for x in 0..<high.x - low.x where coverage[start + x] != 0 {
                let above = Float(coverage[start + x]) * opacity
                let alpha = above + Float(alphas[x]) / 255 * (1 - above)
                let share = above / alpha
                reds[x] = UInt8(red * share + Float(reds[x]) * (1 - share) + 0.5)
                greens[x] = UInt8(green * share + Float(greens[x]) * (1 - share) + 0.5)
                blues[x] = UInt8(blue * share + Float(blues[x]) * (1 - share) + 0.5)
                alphas[x] = UInt8(alpha * 255 + 0.5)
            }
        }
    }
}

extension SourceFrame {
    /// The stencils painted in order, on a frame of just their ink and a clear border of a pixel.
    /// Nil if they have no ink.
    init?(painting stencils: [Stencil], on canvas: Size, pool: FramePool) throws {
        let areas = stencils.compactMap(\.inked)
        guard let first = areas.first else { return nil }
        let low = areas.map(\.low).reduce(first.low, pointwiseMin) &- 1
        let high = areas.map(\.high).reduce(first.high, pointwiseMax) &+ 1
        let format = FrameFormat(size: Size(high &- low), pixels: .rgba, color: .still)
        let frame = try pool.makeFrame(format)
        for plane in frame.planes {
            plane.base.initializeMemory(
                as: UInt8.self, repeating: 0, count: plane.stride * format.size.height)
        }
        for stencil in stencils {
            stencil.paint(on: frame, at: low)
        }
        self.init(frame, patch: SourceShape.Patch(origin: low, canvas: canvas))
    }
}
