import Halation
import HalationJSON

/// The answer to a request.
struct Response: Sendable {
    enum Body: Sendable {
        case bytes([UInt8])
        case file(InputFile, Range<Int>)
        /// What to do with the WebSocket that the request asked for.
        case webSocket(@Sendable (WebSocket) async -> Void)

        var byteCount: Int {
            switch self {
            case .bytes(let bytes): bytes.count
            case .file(_, let part): part.count
            case .webSocket: 0
            }
        }
    }

    var status = 200
    private(set) var body: Body
    /// Nothing that a user wrote goes into these as it is.
    var headers = [
        "Cache-Control": "no-store",
        "Content-Security-Policy":
            "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'none'; "
            + "frame-ancestors 'none'",
        "Cross-Origin-Opener-Policy": "same-origin",
        "Cross-Origin-Resource-Policy": "same-origin",
        // The address holds the token.
        "Referrer-Policy": "same-origin",
        "X-Content-Type-Options": "nosniff",
    ]

    /// The address of what never changes while the server runs can be cached with these.
    static let lasting = ["Cache-Control": "private, max-age=86400, immutable"]

    static let notFound = Response(refusing: HalationError(.notFound, "nothing has this address"))

    init(status: Int = 200, _ body: Body, type: String, headers: [String: String] = [:]) {
        (self.status, self.body) = (status, body)
        self.headers.merge(headers) { $1 }
        self.headers["Content-Type"] = type
    }

    init(
        status: Int = 200, text: String, type: String = "text/plain",
        headers: [String: String] = [:]
    ) {
        self.init(
            status: status, .bytes(Array(text.utf8)), type: "\(type); charset=utf-8",
            headers: headers)
    }

    init(jpeg: [UInt8], headers: [String: String] = [:]) {
        self.init(.bytes(jpeg), type: "image/jpeg", headers: headers)
    }

    init(status: Int = 200, _ value: some JSONWritable) {
        self.init(status: status, text: value.json.text(isPretty: false), type: "application/json")
    }

    init(refusing error: any Error) {
        let error = HalationError(error)
        let status =
            switch error.code {
            case .forbidden, .forbiddenFile: 403
            case .notFound, .unknownProject: 404
            case .staleEdit, .outputExists: 409
            case .lengthRequired: 411
            case .limitExceeded: 413
            case .busy: 503
            default: error.code.blamesInput ? 400 : 500
            }
        self.init(status: status, JSON(["error": error]))
    }

    /// The part of a file that a request's `Range` names. RFC 9110 lets a server answer with the
    /// whole for several ranges, and has it do so for an `If-Range` that it cannot vouch for.
    func part(askedForBy request: Request) -> Response {
        guard case .file(let file, _) = body else { return self }
        var response = self
        response.headers["Accept-Ranges"] = "bytes"
        guard request.headers["if-range"] == nil,
            let ends = request.headers["range"]?.wholeMatch(of: /bytes=([0-9]{0,18})-([0-9]{0,18})/)
        else { return response }
        let (first, last, total) = (Int(ends.1), Int(ends.2), file.byteCount)
        // With no first byte, the number counts the bytes at the end.
        let start = first ?? max(total - (last ?? 0), 0)
        let end = first == nil ? total : min((last ?? total) + 1, total)
        response.status = start < end ? 206 : 416
        response.body = start < end ? .file(file, start..<end) : .bytes([])
        response.headers["Content-Range"] =
            "bytes \(start < end ? "\(start)-\(end - 1)" : "*")/\(total)"
        return response
    }
}
