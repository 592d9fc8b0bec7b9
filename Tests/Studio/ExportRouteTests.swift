import HalationTestbed

/// Exports with their options, and their downloads.
@Suite struct ExportRouteTests {
    private let studio: RunningStudio
    private let project: String

    init() throws {
        studio = try RunningStudio()
        project = try studio.numberedProject()
    }

    @Test("A range exports its own frames, and options that mean nothing are refused")
    func exportsRange() throws {
        try studio.export(project, as: "prores", query: "start=0.1&end=0.3", to: "part.mov")
        #expect(try studio.workspace.frameNumbers("part.mov") == [3, 4, 5, 100, 101, 102])
        for query in ["presets=", "presets=8k", "presets=4k&quality=best", "presets=4k&end=soon"] {
            #expect(try studio.call("POST \(project)/exports?\(query)").status == 400, "\(query)")
        }
    }

    @Test("A download has the ranges and the HEAD of RFC 9110, and an upload its 100 Continue")
    func speaksHTTP() throws {
        try studio.export(project, as: "still", to: "still.png")
        let size = try studio.workspace.bytes("still.png").count
        let file = "\(studio.address)api/\(project)/exports/still/file"
        // PNG starts with a byte and its name, and ends with IEND and that chunk's CRC.
        let start = try studio.fetch(file, ["-r", "1-3"])
        #expect(start.status == 206 && start.text == "PNG")
        #expect(start.head.contains("content-range: bytes 1-3/\(size)"))
        #expect(try studio.fetch(file, ["-r", "-8"]).text.hasPrefix("IEND"))
        #expect(try studio.fetch(file, ["-r", "\(size)-"]).status == 416)
        let head = try studio.fetch(file, ["--head"])
        #expect(head.status == 200 && head.head.contains("content-length: \(size)"))

        let upload = try studio.call(
            "POST \(project)/media?name=still.png", body: "@still.png",
            options: ["-H", "Expect: 100-continue", "--expect100-timeout", "60"])
        #expect(upload.status == 100 && upload.text.hasPrefix("HTTP/1.1 200"))
    }
}
