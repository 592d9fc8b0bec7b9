import CHalationASS
import HalationCore

/// One colour and where it goes: some letters, their outline, their shadow or their box. That of an
/// emoji has a colour for each pixel.
struct Stencil: Equatable {
    private let origin: SIMD2<Int>
    private let size: Size
    /// Red, green, blue and transparency, from the highest byte down.
    private let color: UInt32
    /// How much of each pixel it covers, of 255, row by row.
    private let coverage: [UInt8]
    /// Red, green and blue of 255 for each pixel, in place of the one colour.
    private var colors: [SIMD3<Float>]?

    var rgb: UInt32 { color >> 8 }
    var transparency: UInt8 { UInt8(color & 0xFF) }

    /// A picture, given as premultiplied RGBA for each pixel of an area.
    init(_ area: PixelArea, transparency: UInt8, color: (SIMD2<Int>) -> SIMD4<Float>) {
        (origin, size, self.color) = (area.low, area.size, UInt32(transparency))
        let pixels = area.pixels().map(color)
        coverage = pixels.map { UInt8(min($0.w, 1) * 255 + 0.5) }
        colors = pixels.map {
            pointwiseMin(SIMD3($0.x, $0.y, $0.z) / max($0.w, .ulpOfOne), .one) * 255
        }
    }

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

    /// What some stencils cover, if anything.
    static func area(of stencils: [Stencil]) -> PixelArea? {
        PixelArea(around: stencils.compactMap(\.inked))
    }

    /// Visits each place of the canvas that it covers, with how much of that.
    func forEachPixel(_ visit: (SIMD2<Int>, Double) -> Void) {
        for (index, level) in coverage.enumerated() where level != 0 {
            visit(origin &+ SIMD2(index % size.width, index / size.width), Double(level) / 255)
        }
    }

    /// Its own area. libass pads its images, so that is less than their size.
    private var inked: PixelArea? {
        var (low, high) = (size.sides, SIMD2<Int>.zero)
        for y in 0..<size.height {
            let row = coverage[y * size.width..<(y + 1) * size.width]
            guard let first = row.firstIndex(where: { $0 != 0 }),
                let last = row.lastIndex(where: { $0 != 0 })
            else { continue }
            low = SIMD2(min(low.x, first - row.startIndex), min(low.y, y))
            high = SIMD2(max(high.x, last + 1 - row.startIndex), y + 1)
        }
        return high.y > 0 ? PixelArea(low: origin &+ low, high: origin &+ high) : nil
    }

    /// Lays the colour over an RGBA frame with straight alpha, whose top left is at `corner`.
    fileprivate func paint(on frame: Frame, at corner: SIMD2<Int>) {
        guard let inked else { return }
        let (low, high) = (inked.low, inked.high)
        let planes = frame.format.pixels.components.compactMap { $0.map { frame.planes[$0.plane] } }
        let plain = SIMD3(Float(color >> 24), Float(color >> 16 & 0xFF), Float(color >> 8 & 0xFF))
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
                let (weight, ink) = (above / alpha, colors?[start + x] ?? plain)
                reds[x] = UInt8(ink.x * weight + Float(reds[x]) * (1 - weight) + 0.5)
                greens[x] = UInt8(ink.y * weight + Float(greens[x]) * (1 - weight) + 0.5)
                blues[x] = UInt8(ink.z * weight + Float(blues[x]) * (1 - weight) + 0.5)
                alphas[x] = UInt8(alpha * 255 + 0.5)
            }
        }
    }
}

extension SourceFrame {
    /// The stencils painted in order, on a frame of just their ink and a clear border of a pixel.
    /// Nil if they have no ink.
    init?(painting stencils: [Stencil], on canvas: Size, pool: FramePool) throws {
        guard let area = Stencil.area(of: stencils) else { return nil }
        let (low, high) = (area.low &- 1, area.high &+ 1)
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
