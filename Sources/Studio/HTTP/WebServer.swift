import CHalationCivetWeb
import Glibc
import Halation

/// CivetWeb, listening on the loopback address until the process ends. Each request has one of its
/// threads to itself, and may block that.
final class WebServer: Sendable {
    private let respond: @Sendable (Request) -> Response

    private init(respond: @escaping @Sendable (Request) -> Response) {
        self.respond = respond
    }

    /// Starts a server and gives its port. With port 0, the system chooses one.
    static func start(port: Int, respond: @escaping @Sendable (Request) -> Response) throws -> Int {
        let options = [
            "listening_ports": "127.0.0.1:\(port)", "tcp_nodelay": "1", "decode_url": "no",
            // CivetWeb would otherwise tell other sites that they may call.
            "access_control_allow_origin": "", "access_control_allow_methods": "",
        ]
        let words = options.flatMap { [strdup($0), strdup($1)] }
        defer { for word in words { free(word) } }
        var list = words.map { UnsafePointer($0) } + [nil]
        mg_init_library(UInt32(MG_FEATURES_WEBSOCKET))
        guard let context = mg_start(nil, nil, &list) else {
            throw HalationError(
                .usage,
                "port \(port) is taken, or is not for this user. Choose another with --port.")
        }
        let server = Unmanaged.passRetained(WebServer(respond: respond)).toOpaque()
        mg_set_request_handler(context, "**", { WebServer.at($1).serve($0) }, server)
        mg_set_websocket_handler(
            context, "**", { WebServer.at($1).upgrade($0) },
            { connection, _ in WebSocket.of(connection)?.open() },
            { connection, flags, data, count, _ in
                let bytes = UnsafeRawBufferPointer(start: data, count: count)
                return WebSocket.of(connection)?.receive(bytes, flags: flags) == true ? 1 : 0
            },
            { connection, _ in WebSocket.of(connection)?.close() }, server)
        var bound = mg_server_port()
        mg_get_server_ports(context, 1, &bound)
        return Int(bound.port)
    }

    private static func at(_ pointer: UnsafeMutableRawPointer?) -> WebServer {
        guard let pointer else { preconditionFailure("a handler was set without its server") }
        return Unmanaged.fromOpaque(pointer).takeUnretainedValue()
    }

    private func serve(_ connection: OpaquePointer?) -> Int32 {
        let response = respond(Request(connection))
        send(response, over: connection)
        return Int32(response.status)
    }

    /// CivetWeb goes on with the handshake if this gives 0.
    private func upgrade(_ connection: OpaquePointer?) -> Int32 {
        let response = respond(Request(connection))
        guard case .conversation(let talk) = response.body else {
            send(response, over: connection)
            return 1
        }
        WebSocket.attach(to: connection, talk: talk)
        return 0
    }

    private func send(_ response: Response, over connection: OpaquePointer?) {
        // CivetWeb reads the rest of a body unless told not to, and this one may have no end.
        if [403, 411, 413].contains(response.status) {
            mg_disable_connection_keep_alive(connection)
        }
        let reason = String(cString: mg_get_response_code_text(nil, Int32(response.status)))
        let lines =
            ["HTTP/1.1 \(response.status) \(reason)", "Connection: close"]
            + response.headers.map { "\($0): \($1)" }
            + ["Content-Length: \(response.body.byteCount)", "", ""]
        let head = lines.joined(separator: "\r\n")
        mg_write(connection, head, head.utf8.count)
        switch response.body {
        case .bytes(let bytes): mg_write(connection, bytes, bytes.count)
        // The open file is the one that was measured, even if its name has gone to another.
        case .file(let file): mg_send_file_body(connection, "/proc/self/fd/\(file.descriptor)")
        case .conversation: break
        }
    }
}
