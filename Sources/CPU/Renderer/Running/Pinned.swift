/// Values that stay at one address for the kernels to read. They never change, hence `Sendable`.
final class Pinned<Item: BitwiseCopyable>: @unchecked Sendable {
    private let storage: UnsafeMutableBufferPointer<Item>

    init(_ items: some Collection<Item>) {
        storage = .allocate(capacity: max(items.count, 1))
        _ = storage.initialize(fromContentsOf: items)
    }

    deinit {
        storage.deallocate()
    }

    var start: UnsafePointer<Item>? { UnsafePointer(storage.baseAddress) }
}
