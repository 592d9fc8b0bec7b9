/// One of the eight ways in which a stored picture is turned and mirrored for display:
/// first transposed, then flipped.
package struct Orientation: Hashable, Sendable {
    package var isTransposed: Bool
    package var flipsAcross: Bool
    package var flipsDown: Bool

    package init(isTransposed: Bool, flipsAcross: Bool, flipsDown: Bool) {
        self.isTransposed = isTransposed
        self.flipsAcross = flipsAcross
        self.flipsDown = flipsDown
    }

    /// From a display matrix, which takes the stored (p, q) to (a·p + c·q, b·p + d·q), as in
    /// ISO/IEC 14496-12. Other angles go to the nearest quarter turn.
    package init(a: Int, b: Int, c: Int, d: Int) {
        isTransposed = abs(b) + abs(c) > abs(a) + abs(d)
        flipsAcross = (isTransposed ? c : a) < 0
        flipsDown = (isTransposed ? b : d) < 0
    }

    /// From the value of EXIF's and TIFF's tag, which runs from 1 to 8.
    package init(exif value: Int) {
        isTransposed = (5...8).contains(value)
        flipsAcross = [2, 3, 6, 7].contains(value)
        flipsDown = [3, 4, 7, 8].contains(value)
    }

    package static let upright = Orientation(a: 1, b: 0, c: 0, d: 1)

    package var isMirrored: Bool { isTransposed != (flipsAcross != flipsDown) }

    /// The clockwise turn in degrees, after any left-to-right mirroring.
    package var degrees: Int { isTransposed ? (flipsAcross ? 90 : 270) : (flipsDown ? 180 : 0) }
}
