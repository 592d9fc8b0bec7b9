import CHalationCivetWeb
import Halation

/// An HTTP request. It must not be kept beyond its response.
struct Request: Sendable {
    /// HEAD counts as GET.
    let method: String
    let wantsOnlyHead: Bool
    /// The parts of the path, decoded.
    var path: [String]
    /// By their names in lower case.
    let headers: [String: String]
    /// How many bytes the body has. Nil means that the sender did not say.
    let length: Int?
    private let query: [String: String]
    private let body: Guarded<(connection: OpaquePointer?, bytesLeft: Int)>

    init(_ connection: OpaquePointer?) {
        let info = mg_get_request_info(connection).pointee
        func text(_ pointer: UnsafePointer<CChar>?) -> String {
            pointer.map { String(cString: $0) } ?? ""
        }
        wantsOnlyHead = text(info.request_method) == "HEAD"
        method = wantsOnlyHead ? "GET" : text(info.request_method)
        path = text(info.local_uri).split(separator: "/", omittingEmptySubsequences: false)
            .dropFirst().map { Self.decoded($0, isQuery: false) }
        let pairs = text(info.query_string).split(separator: "&").map { pair in
            let name = pair.prefix { $0 != "=" }
            return (String(name), Self.decoded(pair.dropFirst(name.count + 1), isQuery: true))
        }
        query = Dictionary(pairs) { $1 }
        let lines = withUnsafeBytes(of: info.http_headers) { bytes in
            bytes.bindMemory(to: mg_header.self).prefix(Int(info.num_headers)).map {
                (text($0.name).lowercased(), text($0.value))
            }
        }
        headers = Dictionary(lines) { "\($0), \($1)" }
        length = headers["transfer-encoding"] == nil ? max(Int(info.content_length), 0) : nil
        body = Guarded((connection, length ?? 0))
    }

    /// A zero byte would end a path or a title early, so it stands out as a bad character.
    private static func decoded(_ text: Substring, isQuery: Bool) -> String {
        var bytes = [CChar](repeating: 0, count: text.utf8.count + 1)
        let count = mg_url_decode(
            String(text), Int32(text.utf8.count), &bytes, Int32(bytes.count), isQuery ? 1 : 0)
        let kept = bytes.prefix(Int(max(count, 0))).map { $0 == 0 ? .max : UInt8(bitPattern: $0) }
        return String(decoding: kept, as: UTF8.self)
    }

    /// One of the query's values. Without a `fallback` it must be there.
    func value<Value: LosslessStringConvertible>(
        _ name: String, or fallback: Value? = nil
    ) throws -> Value {
        guard let value = query[name].map(Value.init) ?? fallback else {
            let fault = query[name].map { "cannot be \($0.quoted)" } ?? "is missing"
            throw HalationError(.invalidValue, "the query's \(name.quoted) \(fault)")
        }
        return value
    }

    func optionalValue<Value: LosslessStringConvertible>(_ name: String) throws -> Value? {
        query[name] == nil ? nil : try value(name) as Value
    }

    /// Refuses a body that is too long, before any of it is read.
    func checkLength(atMost limit: Int, _ reason: @autoclosure () -> String) throws {
        guard let length else {
            throw HalationError(.lengthRequired, "a body needs a Content-Length")
        }
        guard length <= limit else { throw HalationError(.limitExceeded, reason()) }
    }

    /// Blocks for the next piece of the body, and gives nil after the last.
    func nextBytes() throws -> [UInt8]? {
        try body.withLock { body in
            guard body.bytesLeft > 0 else { return nil }
            // By now nothing has refused the request, so its sender may go on.
            if body.bytesLeft == length, headers["expect"]?.lowercased() == "100-continue" {
                let line = "HTTP/1.1 100 Continue\r\n\r\n"
                mg_write(body.connection, line, line.utf8.count)
            }
            var bytes = [UInt8](repeating: 0, count: min(body.bytesLeft, 1 << 20))
            let count = Int(mg_read(body.connection, &bytes, bytes.count))
            guard count > 0 else {
                throw HalationError(.unreadableFile, "the request broke off before its end")
            }
            body.bytesLeft -= count
            bytes.removeLast(bytes.count - count)
            return bytes
        }
    }

    /// The whole body, without a byte-order mark.
    func text(limit: Int) async throws -> String {
        try checkLength(atMost: limit, "the body is over the limit of \(limit >> 20) MiB")
        return try await onDedicatedThread("request") { _ in
            var whole: [UInt8] = []
            while let bytes = try nextBytes() { whole += bytes }
            return String(decoding: whole.trimmingPrefix("\u{FEFF}".utf8), as: UTF8.self)
        }
    }
}
