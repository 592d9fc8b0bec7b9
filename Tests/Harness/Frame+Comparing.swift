import HalationCore

extension Frame {
    /// The size of each component that the frame has.
    package var componentSizes: [(component: Int, size: Size)] {
        format.pixels.components.enumerated().compactMap { index, place in
            place.map { (index, format.size(ofPlane: $0.plane)) }
        }
    }

    /// How many code values of 255 the worst sample is from that of a frame in the same format.
    package func difference(from other: Frame) -> Double {
        guard format.size == other.format.size else { return .infinity }
        var worst = 0
        for (component, size) in componentSizes {
            for y in 0..<size.height {
                for x in 0..<size.width {
                    worst = max(
                        worst,
                        abs(self[component: component, x, y] - other[component: component, x, y]))
                }
            }
        }
        return Double(worst) * 255 / format.pixels.maximum
    }
}
