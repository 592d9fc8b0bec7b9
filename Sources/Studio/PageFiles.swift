/// The files under `Page/`, and CodeMirror's, which are part of the binary.
enum PageFiles {
    private static let types: [Substring?: String] = [
        "html": "text/html", "js": "text/javascript", "css": "text/css", "svg": "image/svg+xml",
    ]

    static func response(to request: Request) -> Response {
        guard request.method == "GET" else { return .notFound }
        return response(request.path == [""] ? "index.html" : request.path.joined(separator: "/"))
    }

    static func response(_ name: String) -> Response {
        guard let text = embeddedFiles[name] else { return .notFound }
        let type = types[name.split(separator: ".").last] ?? "text/plain"
        // A page from the browser's cache would not learn that its token is an earlier server's.
        let headers = type == "text/html" ? [:] : Response.lasting
        return Response(text: text, type: type, headers: headers)
    }
}
