import HalationCache
import HalationTestbed

struct OutputFileTests {
    let workspace: Workspace

    init() throws {
        workspace = try Workspace()
    }

    @Test("An output has its name only once it is whole")
    func appearsWhole() throws {
        do {
            let file = try OutputFile(workspace["out"], replaces: false)
            try file.write([1, 2, 3])
            #expect(!workspace["out"].exists)
            try file.commit()
        }
        #expect(workspace.names == ["out"])
        #expect(try workspace.bytes("out") == [1, 2, 3])
    }

    @Test("Without a commit, the old file stays and nothing else does")
    func abandoned() throws {
        try workspace.write("out", "old")
        try OutputFile(workspace["out"], replaces: true).write([1])
        #expect(workspace.names == ["out"])
        #expect(try workspace.bytes("out") == Array("old".utf8))
    }

    @Test("A file that appears meanwhile is not replaced")
    func appearsMeanwhile() throws {
        let file = try OutputFile(workspace["out"], replaces: false)
        try workspace.write("out", "theirs")
        #expect(try failure { try file.commit() }.code == .outputExists)
        #expect(try workspace.bytes("out") == Array("theirs".utf8))
    }

    @Test("An input is not replaced under another name")
    func linkedInput() throws {
        let input = try workspace.write("in", "footage")
        try FileManager.default.createSymbolicLink(at: workspace["out"], withDestinationURL: input)
        #expect(
            try failure { try OutputFile(workspace["out"], replaces: true, inputs: [input]) }
                .message.contains("also an input"))
    }
}
