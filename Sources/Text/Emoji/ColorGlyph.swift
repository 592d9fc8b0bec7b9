import Glibc
import HalationCore

/// An emoji's picture, as wide as its advance and as high as its line.
///
/// libass is given its silhouette, which it places, outlines and shades like any letter. The
/// picture is then fitted to wherever that came to lie.
final class ColorGlyph: Sendable {
    /// What is needed to place one whose silhouette is cut off, and so cannot tell its own size.
    struct Window {
        /// Where it can show.
        let area: PixelArea
        /// The pixels that a line's height comes to, across and down.
        let lineHeight: SIMD2<Double>
    }

    private let bitmap: ColorBitmap
    /// How many of its rows lie below the baseline.
    private let descent: Int
    private let silhouette: Silhouette

    /// ASS drawings count in 64ths at their seventh scale.
    private static let unitsPerPixel = 64.0
    /// A picture that is cut off is moved until what shows of it balances where its silhouette
    /// does. Each move closes about half of the gap.
    private static let refinementCount = 16

    /// Nil if the picture is clear.
    init?(_ bitmap: ColorBitmap, descent: Int) {
        silhouette = Silhouette(of: bitmap)
        guard !silhouette.polygons.isEmpty else { return nil }
        (self.bitmap, self.descent) = (bitmap, descent)
    }

    /// The markup that draws its silhouette in a line of this height. `pixelAspect` is the shape of
    /// the script's pixels, which stretch drawings but not letters.
    func drawing(height: Double, pixelAspect: Double) -> String {
        let scale = height / Double(bitmap.size.height) * Self.unitsPerPixel
        func text(_ point: SIMD2<Double>) -> String {
            [point.x / pixelAspect, point.y].map { ($0 * scale).formatted(places: 0) }
                .joined(separator: " ")
        }
        let shapes = silhouette.polygons.map { polygon in
            "m \(text(polygon[0])) l " + polygon.dropFirst().map(text).joined(separator: " ")
        }
        // The two moves draw nothing, and claim the whole cell.
        let cell = "m 0 0 m \(text(bitmap.size.vector)) "
        let baseline = (Double(descent) * scale).formatted(places: 0)
        return "{\\p7\\pbo\(baseline)}" + cell + shapes.joined(separator: " ") + "{\\p0\\pbo0}"
    }

    /// The picture in the place of its silhouette, which libass has drawn in these parts, turned
    /// anticlockwise by `degrees`.
    func stencil(
        replacing parts: [Stencil], degrees: Double, in window: Window?, on canvas: Size
    )
        -> Stencil?
    {
        guard let area = Stencil.area(of: parts), let first = parts.first else { return nil }
        let (sine, cosine) = (sin(degrees * .pi / 180), cos(degrees * .pi / 180))
        func upright(_ pixel: SIMD2<Int>) -> SIMD2<Double> {
            let (x, y) = (Double(pixel.x) + 0.5, Double(pixel.y) + 0.5)
            return SIMD2(x * cosine - y * sine, x * sine + y * cosine)
        }
        var drawn = Moments()
        for part in parts {
            part.forEachPixel { drawn.add(upright($0), weight: $1) }
        }
        let own = silhouette.moments
        // Counting by whole pixels adds the variance of one.
        let variance = pointwiseMax(drawn.variance - 1.0 / 12, SIMD2(repeating: 0.01))
        var (centre, step) = (drawn.centre, (own.variance / variance).squareRoot())
        func color(at pixel: SIMD2<Int>) -> SIMD4<Float> {
            bitmap.mean(around: (upright(pixel) - centre) * step + own.centre, side: step.max())
        }
        let side = area.size.sides.max()
        if let window, area.touchesEdge(of: window.area) {
            step = Double(bitmap.size.height) / pointwiseMax(window.lineHeight, .one)
            let samples = area.widened(by: side, within: window.area).pixels(atMost: 64)
            for _ in 0..<Self.refinementCount {
                var shown = Moments()
                for pixel in samples {
                    shown.add(upright(pixel), weight: Double(color(at: pixel).w))
                }
                if shown.weight > 0 { centre += drawn.centre - shown.centre }
            }
        }
        // Soft edges reach beyond the silhouette.
        let painted = area.widened(by: side / 8 + 1, within: window?.area ?? PixelArea(of: canvas))
        return Stencil(painted, transparency: first.transparency, color: color)
    }
}
