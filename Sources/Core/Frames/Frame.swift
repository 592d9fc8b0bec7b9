import Synchronization

/// A picture in memory. The memory may be a decoder's, a pool's or a GPU's; it stays valid as
/// long as the frame does. One that is `resident` on a GPU has no planes: see `inMemory`.
///
/// Only a frame's maker writes to it, before handing it on, which is what makes it `Sendable`.
package final class Frame: @unchecked Sendable {
    package struct Plane {
        package var base: UnsafeMutableRawPointer
        /// Bytes from one row to the next.
        package var stride: Int

        package init(base: UnsafeMutableRawPointer, stride: Int) {
            self.base = base
            self.stride = stride
        }
    }

    package let format: FrameFormat
    package let planes: [Plane]
    /// Whatever keeps the memory alive.
    package let owner: AnyObject
    /// Where its samples are, if the host cannot reach them.
    package let resident: (any DevicePicture)?
    /// A pixel's width over its height, where that has changed since its source's first frame.
    package var pixelAspect: Rational?
    /// Never used twice in a process, so a renderer can tell a frame that it has already uploaded.
    package let serial = Frame.counter.add(1, ordering: .relaxed).newValue

    private let downloaded = Guarded<Frame?>(nil)

    private static let counter = Atomic(0)
    private static let downloads = FramePool(capacity: 8)

    package init(format: FrameFormat, planes: [Plane], owner: AnyObject) {
        self.format = format
        self.planes = planes
        self.owner = owner
        resident = nil
    }

    package init(format: FrameFormat, resident: any DevicePicture) {
        self.format = format
        self.resident = resident
        (planes, owner) = ([], resident)
    }

    /// A frame in the format's own layout, over `format.byteCount` bytes at `base`.
    package convenience init(format: FrameFormat, base: UnsafeMutableRawPointer, owner: AnyObject) {
        let planes = format.layout.map { Plane(base: base + $0.offset, stride: $0.stride) }
        self.init(format: format, planes: planes, owner: owner)
    }

    /// The frame itself, or if it is resident a copy that the host can read, which is made once.
    package func inMemory() throws -> Frame {
        guard let resident else { return self }
        return try downloaded.withLock { known in
            if let known { return known }
            let copy = try Self.downloads.makeFrame(format)
            try resident.download(into: copy)
            copy.pixelAspect = pixelAspect
            known = copy
            return copy
        }
    }

    /// The code value of a component at a place in that component's own plane.
    package subscript(component component: Int, x: Int, y: Int) -> Int {
        get {
            guard let address = address(component, x, y) else { return 0 }
            guard format.pixels.depth > 8 else { return Int(address.load(as: UInt8.self)) }
            return Int(address.loadUnaligned(as: UInt16.self)) >> format.pixels.padding
        }
        set {
            guard let address = address(component, x, y) else { return }
            if format.pixels.depth > 8 {
                address.storeBytes(of: UInt16(newValue << format.pixels.padding), as: UInt16.self)
            } else {
                address.storeBytes(of: UInt8(newValue), as: UInt8.self)
            }
        }
    }

    private func address(_ component: Int, _ x: Int, _ y: Int) -> UnsafeMutableRawPointer? {
        guard let place = format.pixels.components[component] else { return nil }
        let size = format.size(ofPlane: place.plane)
        precondition((0..<size.width).contains(x) && (0..<size.height).contains(y))
        let column = (x * place.step + place.offset) * format.pixels.bytesPerSample
        return planes[place.plane].base + y * planes[place.plane].stride + column
    }

    /// A part of the picture, with no copy. It must start on a chroma sample.
    package func cropped(to size: Size, at origin: SIMD2<Int>) -> Frame {
        var (before, part) = (format, format)
        (before.size, part.size) = (Size(origin), size)
        let planes = planes.enumerated().map { index, plane in
            let skipped = before.size(ofPlane: index).height * plane.stride
            return Plane(
                base: plane.base + skipped + before.rowBytes(ofPlane: index), stride: plane.stride)
        }
        return Frame(format: part, planes: planes, owner: self)
    }

    /// Copies one of a row of frames of the same height and pixel format into this one.
    package func paste(_ tile: Frame, asTile index: Int) {
        for (plane, (source, target)) in zip(tile.planes, planes).enumerated() {
            let count = tile.format.rowBytes(ofPlane: plane)
            for row in 0..<tile.format.size(ofPlane: plane).height {
                (target.base + row * target.stride + index * count)
                    .copyMemory(from: source.base + row * source.stride, byteCount: count)
            }
        }
    }

    /// Copies the picture to `format.byteCount` bytes at `base`, in the format's own layout.
    package func copy(to base: UnsafeMutableRawPointer) {
        for (index, target) in format.layout.enumerated() {
            let (source, count) = (planes[index], format.rowBytes(ofPlane: index))
            if source.stride == target.stride {
                let bytes = target.stride * (target.rows - 1) + count
                (base + target.offset).copyMemory(from: source.base, byteCount: bytes)
                continue
            }
            for row in 0..<target.rows {
                (base + target.offset + row * target.stride)
                    .copyMemory(from: source.base + row * source.stride, byteCount: count)
            }
        }
    }
}
