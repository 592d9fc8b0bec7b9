extension CompositionEngine {
    /// The machine's hardware for encoding and decoding, and why any of it cannot be used.
    public func videoHardware() async throws -> VideoHardware {
        try await onDedicatedThread("devices") { [workshop] _ in
            try VideoHardware(vaapiDevice: workshop.settings.vaapiDevice)
        }
    }
}
