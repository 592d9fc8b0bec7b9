import CHalationCivetWeb
import Halation
import HalationJSON

/// A WebSocket that receives text, and sends text or bytes.
final class WebSocket: Sendable {
    /// What the other side says. It ends when the connection does.
    let messages: AsyncStream<String>

    private let inbox: AsyncStream<String>.Continuation
    /// CivetWeb frees the connection once it is closed, so the lock is held while writing.
    private let connection: Guarded<OpaquePointer?>
    private let fragments = Guarded<[UInt8]>([])
    private let handler: @Sendable (WebSocket) async -> Void

    private init(
        _ connection: OpaquePointer?, handler: @escaping @Sendable (WebSocket) async -> Void
    ) {
        (messages, inbox) = AsyncStream.makeStream(bufferingPolicy: .bufferingNewest(256))
        self.connection = Guarded(connection)
        self.handler = handler
    }

    /// Makes a socket that lives at least until it is closed.
    static func attach(
        to connection: OpaquePointer?, handler: @escaping @Sendable (WebSocket) async -> Void
    ) {
        let socket = Unmanaged.passRetained(WebSocket(connection, handler: handler))
        mg_set_user_connection_data(connection, socket.toOpaque())
    }

    static func of(_ connection: OpaquePointer?) -> WebSocket? {
        mg_get_user_connection_data(connection).map {
            Unmanaged.fromOpaque($0).takeUnretainedValue()
        }
    }

    func open() {
        Task { await handler(self) }
    }

    /// Takes one frame, whose flags are as in RFC 6455, and says whether to go on.
    func receive(_ bytes: UnsafeRawBufferPointer, flags: Int32) -> Bool {
        let (opcode, isFinal) = (Int(flags & 0x0F), flags & 0x80 != 0)
        if opcode == MG_WEBSOCKET_OPCODE_CONNECTION_CLOSE { write(Array(bytes), as: opcode) }
        if opcode == MG_WEBSOCKET_OPCODE_PING { write(Array(bytes), as: MG_WEBSOCKET_OPCODE_PONG) }
        guard opcode < MG_WEBSOCKET_OPCODE_CONNECTION_CLOSE else { return true }
        return fragments.withLock { whole in
            guard whole.count + bytes.count <= Limits.timelineBytes else { return false }
            whole += bytes
            guard isFinal else { return true }
            inbox.yield(String(decoding: whole, as: UTF8.self))
            whole = []
            return true
        }
    }

    func close() {
        inbox.finish()
        connection.withLock { connection in
            mg_set_user_connection_data(connection, nil)
            connection = nil
        }
        Unmanaged.passUnretained(self).release()
    }

    func send(_ message: JSON) async {
        await send(Array(message.text(isPretty: false).utf8), as: MG_WEBSOCKET_OPCODE_TEXT)
    }

    /// Waits until the other side has room for the bytes. If it has gone, they are dropped.
    func send(_ bytes: [UInt8], as opcode: Int = MG_WEBSOCKET_OPCODE_BINARY) async {
        try? await onDedicatedThread("socket") { _ in self.write(bytes, as: opcode) }
    }

    private func write(_ bytes: [UInt8], as opcode: Int) {
        connection.withLock { connection in
            guard connection != nil else { return }
            bytes.withUnsafeBytes {
                let start = $0.bindMemory(to: CChar.self).baseAddress
                _ = mg_websocket_write(connection, Int32(opcode), start, $0.count)
            }
        }
    }
}
