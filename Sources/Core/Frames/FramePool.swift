import Glibc

/// Host memory for frames and intermediate pictures, reused from one frame to the next.
package struct FramePool: Sendable {
    package typealias Memory = Pool<Int, MemoryBlock>.Lease

    private let blocks: Pool<Int, MemoryBlock>

    package init(capacity: Int = 32) {
        blocks = Pool(capacity: capacity)
    }

    /// A frame whose samples are yet to be written.
    package func makeFrame(_ format: FrameFormat) throws -> Frame {
        let memory = try memory(byteCount: format.byteCount)
        return Frame(format: format, base: memory.item.base, owner: memory)
    }

    package func memory(byteCount: Int) throws -> Memory {
        // Sizes that differ a little, as in a zoom, share blocks.
        let step = max(4_096, 1 << (Int.bitWidth - byteCount.leadingZeroBitCount) / 16)
        let size = byteCount.roundedUp(toMultipleOf: step)
        return try blocks.lease(size) { try MemoryBlock(byteCount: size) }
    }
}

/// Page-aligned memory straight from the kernel, on huge pages where it allows.
package final class MemoryBlock {
    package let base: UnsafeMutableRawPointer
    private let byteCount: Int

    init(byteCount: Int) throws(HalationError) {
        let base = mmap(nil, byteCount, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
        guard let base, base != MAP_FAILED else {
            throw HalationError(.outOfMemory, doing: "get \(byteCount >> 20) MiB", file: nil)
        }
        madvise(base, byteCount, MADV_HUGEPAGE)
        self.base = base
        self.byteCount = byteCount
    }

    deinit {
        munmap(base, byteCount)
    }
}
