import HalationTestbed

/// Timelines that a batch fills in for each row of a table.
struct TemplateTests {
    private let workspace: Workspace

    init() throws {
        workspace = try Workspace()
        try workspace.makeClip("plain.mov", rate: 25, seconds: 1)
        try workspace.write("rows.csv", "id\nx\n")
    }

    @discardableResult
    private func render(_ arguments: String) throws -> Subprocess.Outcome {
        let run = try workspace.halation("render --data rows.csv \(arguments)")
        try #require(run.status == 0, "\(run.errors)")
        return run
    }

    @Test("Each output of a batch keeps its own trim")
    func trims() throws {
        try render("plain.mov --trim 0-0.08 -o a{{id}}.mkv --trim 0.2-0.32 -o b{{id}}.mkv")
        #expect(try workspace.frameNumbers("ax.mkv") == [0, 1])
        #expect(try workspace.frameNumbers("bx.mkv") == [5, 6, 7])
    }

    @Test("A batch's report lists a row's warning, and an error names an empty column")
    func report() throws {
        try workspace.write("rows.csv", "id,end\na,0.1\nb,9\n,0.1\n")
        try workspace.write("a.json", #"{"clips": [{"source": "plain.mov", "out": "{{end}}"}]}"#)
        let run = try workspace.halation("render a.json --data rows.csv -o {{id}}.mkv --report -")
        let report = try JSON(parsing: run.output)
        #expect(report.value(at: "warnings.0.place") == "row 3".json)
        #expect(run.errors.contains(#"the column "id" is empty"#))
    }

    @Test("Blank lines may come before a table's first line", arguments: ["", "sep=;\r"])
    func blankLines(hint: String) throws {
        try workspace.write("rows.csv", "\r\r\r\(hint)id;end\rx;y\r")
        try render("plain.mov --trim 0-0.08 -o {{id}}{{end}}.mkv")
        #expect(workspace["xy.mkv"].exists)
    }
}
