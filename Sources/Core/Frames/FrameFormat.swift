/// All that is known of a frame but its samples.
package struct FrameFormat: Hashable, Sendable {
    package var size: Size
    package var pixels: PixelFormat
    package var color: ColorSpace
    package var siting: ChromaSiting

    package init(size: Size, pixels: PixelFormat, color: ColorSpace, siting: ChromaSiting = .left) {
        self.size = size
        self.pixels = pixels
        self.color = color
        self.siting = pixels.chromaShift == .zero ? .left : siting
    }

    /// A plane's size in samples of one component. Chroma planes round up.
    package func size(ofPlane plane: Int) -> Size {
        guard pixels.isChroma(plane: plane) else { return size }
        return Size(
            width: size.width.dividedRoundingUp(by: 1 << pixels.chromaShift.x),
            height: size.height.dividedRoundingUp(by: 1 << pixels.chromaShift.y))
    }

    /// The bytes of picture in one row of a plane.
    package func rowBytes(ofPlane plane: Int) -> Int {
        let components = pixels.isSemiPlanar && plane == 1 ? 2 : 1
        return size(ofPlane: plane).width * components * pixels.bytesPerSample
    }

    /// Where Halation's own frames keep each plane. Rows are padded to 64 bytes, so that vector
    /// code and shaders may write whole blocks past the last pixel.
    package var layout: [PlaneLayout] {
        var offset = 0
        return (0..<pixels.planeCount).map { plane in
            let stride = rowBytes(ofPlane: plane).roundedUp(toMultipleOf: 64)
            let layout = PlaneLayout(
                offset: offset, stride: stride, rows: size(ofPlane: plane).height)
            offset = layout.end
            return layout
        }
    }

    /// The memory that `layout` takes, with room for a vector read that starts in the last row.
    package var byteCount: Int { (layout.last?.end ?? 0) + 256 }
}

package struct PlaneLayout: Hashable, Sendable {
    package var offset: Int
    package var stride: Int
    package var rows: Int

    package var end: Int { offset + stride * rows }
}

/// Whether a chroma sample lies on the first luma sample of its block, or in the block's middle.
package struct ChromaSiting: Hashable, Sendable {
    package var isLeft: Bool
    package var isTop: Bool

    /// MPEG-2 and all later video.
    package static let left = ChromaSiting(isLeft: true, isTop: false)
    /// JPEG and MPEG-1.
    package static let center = ChromaSiting(isLeft: false, isTop: false)
    /// UHD Blu-ray.
    package static let topLeft = ChromaSiting(isLeft: true, isTop: true)
}
