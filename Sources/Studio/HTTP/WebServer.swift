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

    /// A WebSocket keeps its thread for as long as it is open, so some are left for requests.
    static let maxSockets = 96
    private static let threadCount = maxSockets + 32

    /// Listens on a port. With 0, the system chooses one.
    private static func listen(on port: Int) -> OpaquePointer? {
        let options = [
            "num_threads": "\(threadCount)",
            "listening_ports": "127.0.0.1:\(port)", "tcp_nodelay": "1", "decode_url": "no",
            // CivetWeb would otherwise tell other sites that they may call.
            "access_control_allow_origin": "", "access_control_allow_methods": "",
        ]
        let words = options.flatMap { [strdup($0), strdup($1)] }
        defer { for word in words { free(word) } }
        var list = words.map { UnsafePointer($0) } + [nil]
        mg_init_library(UInt32(MG_FEATURES_WEBSOCKET))
        return mg_start(nil, nil, &list)
    }

    /// Starts a server on the first of some ports that is free, and gives that.
    static func start(
        onFirstOf ports: [Int], respond: @escaping @Sendable (Request) -> Response
    ) throws -> Int {
        var listening: OpaquePointer?
        for port in ports where listening == nil { listening = listen(on: port) }
        guard let context = listening else {
            throw HalationError(
                .usage,
                "port \(ports[0]) is taken, or is not for this user. Choose another with --port.")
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
        let request = Request(connection)
        let response = respond(request).part(askedForBy: request)
        send(response, withBody: !request.wantsOnlyHead, over: connection)
        return Int32(response.status)
    }

    /// CivetWeb goes on with the handshake if this gives 0.
    private func upgrade(_ connection: OpaquePointer?) -> Int32 {
        let response = respond(Request(connection))
        guard case .webSocket(let handler) = response.body else {
            send(response, withBody: true, over: connection)
            return 1
        }
        WebSocket.attach(to: connection, handler: handler)
        return 0
    }

    private func send(_ response: Response, withBody: Bool, over connection: OpaquePointer?) {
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
        guard withBody else { return }
        switch response.body {
        case .bytes(let bytes): mg_write(connection, bytes, bytes.count)
        case .file(let file, let part):
            for start in stride(from: part.lowerBound, to: part.upperBound, by: 1 << 20) {
                let bytes = file.bytes(at: start, count: min(part.upperBound - start, 1 << 20))
                guard mg_write(connection, bytes, bytes.count) > 0 else { return }
            }
        case .webSocket: break
        }
    }
}
