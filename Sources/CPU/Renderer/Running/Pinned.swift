/// Values that stay at one address for the kernels to read. They never change, hence `Sendable`.
final class Pinned<Item: BitwiseCopyable>: @unchecked Sendable {
    private let storage: UnsafeMutableBufferPointer<Item>

    init(_ items: some Collection<Item>) {
        // A vector that straddles two cache lines takes two loads.
        let byteCount = max(items.count, 1) * MemoryLayout<Item>.stride
        storage = UnsafeMutableRawBufferPointer.allocate(byteCount: byteCount, alignment: 64)
            .bindMemory(to: Item.self)
        _ = storage.initialize(fromContentsOf: items)
    }

    deinit {
        storage.deallocate()
    }

    var start: UnsafePointer<Item>? { UnsafePointer(storage.baseAddress) }
}
