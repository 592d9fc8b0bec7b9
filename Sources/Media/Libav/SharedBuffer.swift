import CHalationLibav

/// One reference to something that libav counts references to, such as a device.
///
/// The count is atomic and the reference never changes, which is what makes it `Sendable`.
final class SharedBuffer: @unchecked Sendable {
    let handle: UnsafeMutablePointer<AVBufferRef>

    init(owning handle: UnsafeMutablePointer<AVBufferRef>?) throws {
        self.handle = try allocated(handle)
    }

    deinit {
        var handle = Optional(handle)
        av_buffer_unref(&handle)
    }

    /// Another reference, for a codec to own.
    func newReference() throws -> UnsafeMutablePointer<AVBufferRef> {
        try allocated(av_buffer_ref(handle))
    }

    func contents<Value>(as type: Value.Type) -> UnsafeMutablePointer<Value> {
        UnsafeMutableRawPointer(handle.pointee.data).assumingMemoryBound(to: type)
    }
}
