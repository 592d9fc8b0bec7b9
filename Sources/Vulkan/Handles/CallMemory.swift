/// Holds what one Vulkan structure points to, for as long as a call needs it.
final class CallMemory {
    private var blocks: [UnsafeMutableRawPointer] = []

    deinit {
        for block in blocks {
            block.deallocate()
        }
    }

    /// Runs `body` with memory that outlives it.
    static func with<Result>(_ body: (CallMemory) throws -> Result) rethrows -> Result {
        let callMemory = CallMemory()
        return try withExtendedLifetime(callMemory) { try body(callMemory) }
    }

    func array<Item: BitwiseCopyable>(_ items: [Item]) -> UnsafePointer<Item> {
        let block = UnsafeMutablePointer<Item>.allocate(capacity: max(items.count, 1))
        block.initialize(from: items, count: items.count)
        blocks.append(block)
        return UnsafePointer(block)
    }

    func one<Item: BitwiseCopyable>(_ item: Item) -> UnsafePointer<Item> { array([item]) }

    /// A structure as another's `pNext`.
    func link(_ item: some BitwiseCopyable) -> UnsafeRawPointer { UnsafeRawPointer(one(item)) }

    func string(_ text: String) -> UnsafePointer<CChar> { array(Array(text.utf8CString)) }
}
