import FoundationEssentials
import Halation
import HalationJSON

/// Lets in only the requests that come from the studio's own page, or from whoever was given its
/// address. Any site that the user visits can send requests to the loopback address.
final class AccessControl: Sendable {
    /// The system's generator is fit for keys.
    private let secret = UInt128.random(in: 0...UInt128.max)
    /// Stands in for the token once. The browser is started with it, since other users of the
    /// machine can read a command line.
    let ticket = UInt128.random(in: 0...UInt128.max).digits
    let handover = Guarded<Handover?>(nil)
    private let isTicketUsed = Guarded(false)

    /// What the page that tells of a wrong token is made of.
    private static let openFiles = ["expired.js", "session/handover.js", "styles/base.css"]

    /// The first part of every path.
    var token: String { secret.digits }

    /// Lets the pages of the last server on this port in.
    func takeOver(port: Int, in folder: URL) {
        handover.withLock { $0 = Handover(port: port, token: secret, folder: folder) }
    }

    /// Hands a request to `serve` without the token in its path, unless it is refused.
    func pass(_ request: Request, to serve: (Request) -> Response) -> Response {
        // A site can point its own name at 127.0.0.1. The port is free to differ, as in a tunnel.
        let host = request.headers["host"] ?? ""
        let port = host.drop { $0 != ":" }
        guard ["127.0.0.1", "localhost"].contains(host.dropLast(port.count)),
            port.isEmpty || UInt16(port.dropFirst()) != nil
        else { return refusal("the studio answers only to 127.0.0.1 and localhost") }
        guard [nil, "http://\(host)"].contains(request.headers["origin"]) else {
            return refusal("the studio answers only its own page")
        }
        let (given, isBare) = (request.path.first ?? "", request.path.count == 1)
        if isBare, Self.matches(given, token) || redeem(given) {
            return Response(status: 303, text: "", headers: ["Location": "/\(token)/"])
        }
        guard Self.matches(given, token) else { return answerWithoutToken(request) }
        var request = request
        request.path.removeFirst()
        return serve(request)
    }

    private func answerWithoutToken(_ request: Request) -> Response {
        let path = request.path.joined(separator: "/")
        if path == "handover" { return Response(handover.current?.offer ?? .object([])) }
        let isOpen = Self.openFiles.contains(path)
        guard isOpen || request.headers["sec-fetch-dest"] == "document" else {
            return refusal("open the whole address that `halation studio` printed")
        }
        var response = PageFiles.response(isOpen ? path : "expired.html")
        // Without a token in its address, a file would be cached from one release to the next.
        (response.status, response.headers["Cache-Control"]) = (isOpen ? 200 : 403, "no-store")
        return response
    }

    private func redeem(_ given: String) -> Bool {
        guard Self.matches(given, ticket) else { return false }
        return isTicketUsed.withLock { isUsed in
            defer { isUsed = true }
            return !isUsed
        }
    }

    /// It takes as long wherever the two differ.
    private static func matches(_ given: String, _ secret: String) -> Bool {
        given.utf8.count == secret.utf8.count
            && zip(given.utf8, secret.utf8).reduce(0) { $0 | ($1.0 ^ $1.1) } == 0
    }

    private func refusal(_ reason: String) -> Response {
        Response(refusing: HalationError(.forbidden, reason))
    }
}
