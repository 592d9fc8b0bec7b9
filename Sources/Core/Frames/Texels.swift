import Synchronization

/// A pass's result that outlasts its plan, wherever its renderer keeps it. It never changes.
package protocol PassBuffer: AnyObject, Sendable {
    var size: Size { get }
    /// Never used twice in a process.
    var serial: Int { get }

    /// The same numbers in the host's memory, from where any renderer can take them.
    func texels() throws -> Texels
}

/// Four numbers for each pixel, side by side, as half or whole floats.
///
/// Only its maker writes to it, before handing it on, which is what makes it `Sendable`.
package final class Texels: PassBuffer, Hashable, @unchecked Sendable {
    package let size: Size
    package let isFloat: Bool
    package let serial = Texels.makeSerial()
    /// Bytes from one row to the next.
    package let stride: Int
    /// What a device has made of it, so that it is uploaded only once.
    package let deviceCopy = Guarded<(any PassBuffer)?>(nil)
    private let memory: FramePool.Memory

    private static let counter = Atomic(0)

    package static func makeSerial() -> Int { counter.add(1, ordering: .relaxed).newValue }

    /// Without a pool to take used memory from, it is clear.
    package init(size: Size, isFloat: Bool, pool: FramePool = FramePool(capacity: 0)) throws {
        self.size = size
        self.isFloat = isFloat
        // Vector code writes blocks of 32 pixels. An odd number of those keeps a column's rows from
        // sharing one set of the cache, and a bilinear read has a column to spare.
        stride = ((size.width + 1).dividedRoundingUp(by: 32) | 1) * 32 * (isFloat ? 16 : 8)
        memory = try pool.memory(byteCount: stride * size.height)
    }

    /// Whole floats, row by row.
    package convenience init(size: Size, numbers: [SIMD4<Float>]) throws {
        try self.init(size: size, isFloat: true)
        for (index, texel) in numbers.prefix(size.area).enumerated() {
            let (row, column) = index.quotientAndRemainder(dividingBy: size.width)
            base.storeBytes(
                of: texel, toByteOffset: row * stride + column * texelBytes, as: SIMD4<Float>.self)
        }
    }

    package var base: UnsafeMutableRawPointer { memory.item.base }
    package var texelBytes: Int { isFloat ? 16 : 8 }

    package var bytes: UnsafeMutableRawBufferPointer {
        UnsafeMutableRawBufferPointer(start: base, count: stride * size.height)
    }

    package func texels() -> Texels { self }

    package static func == (left: Texels, right: Texels) -> Bool { left === right }

    package func hash(into hasher: inout Hasher) {
        hasher.combine(serial)
    }
}
