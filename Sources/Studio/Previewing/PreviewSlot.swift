import Halation

/// One of the previews that may be open at once. It is taken before the handshake, so that those
/// which connect together are all counted, and is free again once nothing holds it.
final class PreviewSlot: Sendable {
    private let openCount: Guarded<Int>

    init(countedIn openCount: Guarded<Int>) throws {
        try openCount.withLock { count in
            guard count < WebServer.maxSockets else {
                throw HalationError(
                    .busy, "\(WebServer.maxSockets) previews are open. Close one of their windows.")
            }
            count += 1
        }
        self.openCount = openCount
    }

    deinit {
        openCount.withLock { $0 -= 1 }
    }
}
