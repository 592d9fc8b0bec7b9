/// How a frame's samples lie in memory. These are the layouts that the renderers read and
/// write themselves; any other is converted to one of them as it is decoded.
package struct PixelFormat: Hashable, Sendable {
    package enum Model: Sendable { case yuv, rgb, gray }

    package var model: Model
    /// Bits in a sample. Above 8, a sample takes two bytes, the low one first.
    package var depth: Int
    /// Chroma has one sample for every 2^shift of luma, across and down.
    package var chromaShift: SIMD2<Int>
    package var hasAlpha: Bool
    /// Cb and Cr share a plane, and deep samples fill the high bits, as in NV12 and P010.
    package var isSemiPlanar: Bool

    package init(
        _ model: Model, depth: Int = 8, chromaShift: SIMD2<Int> = .zero, hasAlpha: Bool = false,
        isSemiPlanar: Bool = false
    ) {
        self.model = model
        self.depth = depth
        self.chromaShift = chromaShift
        self.hasAlpha = hasAlpha
        self.isSemiPlanar = isSemiPlanar
    }

    package static let yuv420 = PixelFormat(.yuv, chromaShift: .one)
    package static let nv12 = PixelFormat(.yuv, chromaShift: .one, isSemiPlanar: true)
    package static let p010 = PixelFormat(.yuv, depth: 10, chromaShift: .one, isSemiPlanar: true)
    package static let rgba = PixelFormat(.rgb, hasAlpha: true)

    package var bytesPerSample: Int { depth > 8 ? 2 : 1 }
    /// The largest code value.
    package var maximum: Double { Double(1 << depth - 1) }
    /// How many unused bits lie below a sample.
    package var padding: Int { isSemiPlanar ? bytesPerSample * 8 - depth : 0 }
    package var planeCount: Int { (model == .gray ? 1 : isSemiPlanar ? 2 : 3) + (hasAlpha ? 1 : 0) }

    /// Where one component's samples are.
    package struct Component: Hashable, Sendable {
        package var plane: Int
        /// The first sample's place in its row, and the distance to the next, in samples.
        package var offset = 0
        package var step = 1
    }

    /// Y, Cb, Cr and alpha, or red, green, blue and alpha, with nil for those that are absent.
    package var components: [Component?] {
        let alpha = hasAlpha ? Component(plane: planeCount - 1) : nil
        switch model {
        case .gray:
            return [Component(plane: 0), nil, nil, alpha]
        case .rgb:
            // libav keeps green first.
            return [Component(plane: 2), Component(plane: 0), Component(plane: 1), alpha]
        case .yuv where isSemiPlanar:
            let chroma = (0...1).map { Component(plane: 1, offset: $0, step: 2) }
            return [Component(plane: 0)] + chroma + [alpha]
        case .yuv:
            return (0...2).map { Component(plane: $0) } + [alpha]
        }
    }

    package func isChroma(plane: Int) -> Bool {
        model == .yuv && plane > 0 && !(hasAlpha && plane == planeCount - 1)
    }
}
