import HalationTestbed

/// A film for each row of a table, or for each file.
struct BatchTests {
    let workspace: Workspace

    init() throws {
        workspace = try Workspace()
        try workspace.write(
            "card.json",
            """
            {"title": "For {{name}}", "output": {"size": "32x32", "fps": 10},
             "clips": [{"color": "{{ color }}", "duration": "{{seconds}}"}]}
            """)
    }

    private func render(_ table: String, _ options: String = "") throws -> Subprocess.Outcome {
        try workspace.halation(
            "render card.json --data \(table) --cache-dir cache --report - \(options) -o out/{{id}}.mkv"
        )
    }

    private func statuses(_ run: Subprocess.Outcome) throws -> [String] {
        guard case .array(let rows) = try JSON(parsing: run.output)["rows"] else { return [] }
        return rows.compactMap { if case .string(let word) = $0["status"] { word } else { nil } }
    }

    private static let awkward = #"Zoë "Z", {{id}}\"}"#

    @Test(
        "A table reads the same however it is saved",
        arguments: [
            ("a.csv", "id,name,color,seconds\n1,\"Zoë \"\"Z\"\", {{id}}\\\"\"}\",white,0.3"),
            (
                "b.csv",
                "\u{FEFF}id;name; color ;seconds;\r\n1;\"Zoë \"\"Z\"\", {{id}}\\\"\"}\";white;0.3;\r\n;;;;\r\n"
            ),
            ("c.csv", "sep=|\nid|name|color|seconds\n\n1|Zoë \"Z\", {{id}}\\\"}|white|0.3\n"),
            ("d.tsv", "id\tname\tcolor\tseconds\r1\tZoë \"Z\", {{id}}\\\"}\twhite\t0.3\r"),
            (
                "e.json",
                #"[{"id": 1, "name": "Zoë \"Z\", {{id}}\\\"}", "color": "white", "seconds": 0.3}]"#
            ),
            (
                "f.jsonl",
                #"{"id": 1, "name": "Zoë \"Z\", {{id}}\\\"}", "color": "white", "seconds": 0.3}"#
                    + "\n\n"
            ),
        ])
    func forms(name: String, text: String) throws {
        try workspace.write(name, text)
        let run = try render(name)
        try #require(run.status == 0, "\(run.errors)")
        let title = try workspace.run(
            "ffprobe -v error -show_entries format_tags=title -of json out/1.mkv".words)
        #expect(
            try JSON(parsing: title.output)["format"]?["tags"]?["title"]
                == "For \(Self.awkward)".json)
        #expect(
            try workspace.pixels("out/1.mkv", as: "gray", filter: "scale=1:1") == [255, 255, 255])
    }

    @Test("A table in a code page is refused until that is named")
    func codePage() throws {
        let text = "id,name,color,seconds\nZoë,Z,white,0.1\n"
        try workspace.write("a.csv", bytes: text.unicodeScalars.map { UInt8($0.value) })
        #expect(try render("a.csv").errors.contains("--data-encoding"))
        #expect(try render("a.csv", "--data-encoding windows-1252").status == 0)
        #expect(workspace["out/Zoë.mkv"].exists)
    }

    @Test("Rows that are wrong are named before any renders, and do not stop the rest")
    func failures() throws {
        try workspace.write(
            "a.csv",
            """
            id,name,color,seconds
            a,A,white,0.1
            b,B
            c,C,mauvish,0.1
            A,Twin,white,0.1
            x/../../y,Out,white,0.1
            ..,Up,white,0.1
            d,Smith, John,white,0.1
            """)
        let run = try render("a.csv")
        #expect(run.status == 2)
        let expected = ["done", "failed", "failed", "failed", "done", "failed", "failed"]
        #expect(try statuses(run) == expected)
        #expect(run.errors.contains("a.csv: row 3: it has no value in the column \"color\""))
        #expect(run.errors.contains("row 5: out/A.mkv: row 2 writes this file too"))
        #expect(workspace["out"].entries?.sorted() == ["a.mkv", "x_.._.._y.mkv"])
    }

    @Test(
        "What is wrong with every row is said once",
        arguments: [
            ("id,name,colour,seconds\n1,A,white,1", "Did you mean \"colour\"?"),
            ("id,name,color,seconds\n", "no rows"), ("id,id\n1,2", "two columns"),
            ("id,name\n1,\"A\n2,B", "never closed"),
        ])
    func refusals(text: String, mention: String) throws {
        try workspace.write("a.csv", text)
        let run = try render("a.csv")
        #expect(run.status == 2 && run.errors.contains(mention) && !workspace["out"].exists)
    }

    @Test("A value cannot add a parameter to an effect")
    func structure() throws {
        try workspace.write(
            "card.json",
            #"{"clips": [{"color": "white", "duration": 0.1, "effects": ["blur:radius={{id}}"]}]}"#)
        try workspace.write("a.csv", "id\n\"2,other=1\"")
        #expect(try render("a.csv").errors.contains("short form"))
    }

    @Test("The same command goes on where it was, and shards share the rows")
    func resuming() throws {
        let rows = (1...4).map { "\($0),N,white,0.\($0)\n" }.joined()
        try workspace.write("a.csv", "id,name,color,seconds\n" + rows)
        #expect(try render("a.csv", "--shard 2/2").status == 0)
        #expect(workspace["out"].entries?.sorted() == ["2.mkv", "4.mkv"])
        let stamp = FileStamp(workspace["out/2.mkv"])
        let rest = try render("a.csv")
        #expect(try statuses(rest) == Array(repeating: "done", count: 4))
        #expect(try JSON(parsing: rest.output)["frames"] == 4.json)

        // A film that would now be another is not taken for done, nor replaced unasked.
        try workspace.write("a.csv", "id,name,color,seconds\n" + rows.replacing("4,N", with: "4,M"))
        #expect(try statuses(render("a.csv")) == ["done", "done", "done", "failed"])
        #expect(try JSON(parsing: render("a.csv", "--force").output)["frames"] == 4.json)
        #expect(FileStamp(workspace["out/2.mkv"]) == stamp)
    }

    @Test("A stream that has lost a segment is not taken for done")
    func brokenStream() throws {
        try workspace.write("a.csv", "ID,name,color,seconds\n1,N,white,0.1")
        let command = "render card.json --data a.csv --cache-dir cache --force -o {{id}}.m3u8"
        try workspace.halation(command)
        try FileManager.default.removeItem(at: workspace["1-32p/0.m4s"])
        try workspace.halation(command)
        #expect(workspace["1-32p/0.m4s"].exists)
    }

    @Test("Each file of a folder becomes a film, and no input is replaced")
    func each() throws {
        try workspace.write("in/notes.txt", "")
        for (name, first) in [("a.mov", 10), ("b.mp4", 20)] {
            try workspace.makeClip("in/\(name)", seconds: 0.1, first: first)
        }
        for _ in 0..<2 {
            #expect(try workspace.halation("render in --each -o in/out/{{name}}.mp4").status == 0)
        }
        #expect(workspace["in/out"].entries?.count == 2)
        #expect(try workspace.frameNumbers("in/out/a.mp4") == [10, 11, 12])
        #expect(try workspace.frameNumbers("in/out/b.mp4") == [20, 21, 22])

        let before = try workspace.bytes("in/b.mp4")
        try workspace.write("b.mov", bytes: workspace.bytes("in/a.mov"))
        let run = try workspace.halation("render b.mov in/b.mp4 --each -y -o in/{{name}}.mp4")
        #expect(try run.status == 2 && workspace.bytes("in/b.mp4") == before)
    }

    @Test(
        "Films beside their footage are no footage the next time, and a namesake is never replaced")
    func besideFootage() throws {
        try workspace.write("in/notes.txt", "")
        try workspace.makeClip("in/a.mp4", seconds: 0.1)
        let line = "render in --each -y -o in/{{name}}-small.mp4"
        for _ in 0..<2 { #expect(try workspace.halation(line).status == 0) }
        #expect(workspace["in"].entries?.count == 3)

        try workspace.makeClip("own.mp4", seconds: 0.1, first: 20)
        try workspace.write("in/a-small.mp4", bytes: workspace.bytes("own.mp4"))
        #expect(try workspace.halation(line).errors.contains("is never replaced"))
        #expect(try workspace.frameNumbers("in/a-small.mp4") == [20, 21, 22])
    }

    @Test("Files of one name on two cards are told apart by their folders")
    func folders() throws {
        for day in [1, 2] {
            try workspace.write("in/day\(day)/notes.txt", "")
            try workspace.makeClip("in/day\(day)/C01.mp4", seconds: 0.1, first: 10 * day)
        }
        try workspace.halation("render in --each -o out/{{folder}}/{{name}}.mp4")
        #expect(try workspace.frameNumbers("out/day2/C01.mp4") == [20, 21, 22])
    }

    @Test("A dry run gives a row's warning, once")
    func earlyWarning() throws {
        try workspace.write(
            "card.json", #"{"output": {"size": "64x64"}, "clips": [{"text": "{{name}}"}]}"#)
        // No font has a character of the last private plane.
        try workspace.write("a.csv", "id,name\n1,Ann\n2,\u{10FFF0}\n3,\u{10FFF0}\n")
        let run = try workspace.halation("render card.json --data a.csv -o {{id}}.mp4 --dry-run")
        let warnings = run.errors.split(separator: "\n").filter { $0.contains("no font") }
        #expect(run.status == 0 && warnings.map { $0.contains("a.csv: row 3") } == [true])
    }
}
