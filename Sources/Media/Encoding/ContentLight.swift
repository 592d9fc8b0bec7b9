import CHalationLibav
import Glibc
import HalationCore

/// The light of a PQ picture, in nits, as CTA-861.3 defines it.
public struct ContentLight: Hashable, Sendable, Codable {
    /// MaxCLL: the brightest component of any pixel.
    public private(set) var maxCLL = 0.0
    /// MaxFALL: the highest average of those over one frame.
    public private(set) var maxFALL = 0.0

    /// The nits of each of 4,096 levels.
    private static let nits = (0..<4_096).map {
        Transfer.pq.light(of: Double($0) / 4_095) * ColorSpace.referenceWhite
    }

    package init() {}

    /// Measures one frame. It is nil unless that is in PQ, and deeper than eight bits.
    package init?(of frame: Frame) throws {
        let (pixels, size) = (frame.format.pixels, frame.format.size)
        let places = pixels.components.prefix(3).compactMap(\.self)
        guard frame.format.color.transfer == .pq, pixels.depth > 8, places.count == 3 else {
            return nil
        }
        let frame = try frame.inMemory()
        var bins = [UInt32](repeating: 0, count: Self.nits.count)
        for y in 0..<size.height {
            let rows = places.map { place -> UnsafePointer<UInt16>? in
                let plane = frame.planes[place.plane]
                let row = pixels.isChroma(plane: place.plane) ? y >> pixels.chromaShift.y : y
                return UnsafePointer(
                    (plane.base + row * plane.stride).assumingMemoryBound(to: UInt16.self)
                        + place.offset)
            }
            halation_count_light(
                rows, Int32(size.width), pixels.model == .rgb ? 1 : 0,
                Int32(pixels.depth + pixels.padding - 12), Int32(places[1].step),
                Int32(pixels.chromaShift.x), &bins)
        }
        maxCLL = Self.nits[bins.lastIndex { $0 > 0 } ?? 0]
        maxFALL = zip(bins, Self.nits).reduce(0) { $0 + Double($1.0) * $1.1 } / Double(size.area)
    }

    /// That of two stretches together.
    package func joined(with other: ContentLight) -> ContentLight {
        ContentLight(maxCLL: max(maxCLL, other.maxCLL), maxFALL: max(maxFALL, other.maxFALL))
    }

    private init(maxCLL: Double, maxFALL: Double) {
        (self.maxCLL, self.maxFALL) = (maxCLL, maxFALL)
    }
}
