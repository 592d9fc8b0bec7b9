import HalationTestbed

struct ManualTests {
    let workspace: Workspace

    init() throws {
        workspace = try Workspace()
    }

    @Test("The version names the FFmpeg and the SQLite that are in use")
    func version() throws {
        let text = try workspace.halation("--version").output
        #expect(text.contains(#/^halation \d+\.\d+\.\d+\n/#))
        for (name, package) in [("SQLite", "sqlite3"), ("libass", "libass"), ("json-c", "json-c")] {
            let version = try workspace.run(["pkg-config", "--modversion", package]).output
            #expect(text.contains(try Regex("\(name) +\(version)")), "\(name) \(version)")
        }
        #expect(text.contains(#/FFmpeg +\S+ \(L?GPL version/#))
    }

    @Test("The man page has every option that help lists, and groff finds no fault in it")
    func manualPage() throws {
        try workspace.write("halation.1", bytes: workspace.halation("manual").bytes)
        let page = try workspace.run("groff -man -Tascii -ww -P-cbou -rLL=500n halation.1".words)
        #expect(page.errors.isEmpty)
        for command in ["render", "preview", "shader test", "project import", "studio"] {
            #expect(page.output.contains("halation \(command)"))
            let help = try workspace.halation("\(command) --help").output
            let flags = help.matches(of: #/--[a-z-]+/#)
            if flags.isEmpty { Issue.record("the help of \(command) lists no option") }
            for flag in flags {
                #expect(page.output.contains(flag.output))
            }
        }
    }

    private static let completions = [
        ("re", ["render"]), ("shader ", ["check", "new", "probe", "test", "watch"]),
        ("render a.mp4 --fit ", ["blur", "contain", "cover", "stretch"]),
        ("shader test --up", ["--update"]),
        ("cache clear --cache-", ["--cache-dir"]),
    ]

    @Test("bash completes commands, options and choices", arguments: completions)
    func bash(line: String, expected: [String]) throws {
        try workspace.write("script", bytes: workspace.halation("completions bash").bytes)
        let words = line.split(separator: " ", omittingEmptySubsequences: false).map(String.init)
        let script =
            #". ./script; COMP_WORDS=("$0" "$@"); COMP_CWORD=$#; _halation; echo "${COMPREPLY[@]}""#
        #expect(
            try workspace.run(["bash", "-c", script, "halation"] + words).output.words.sorted()
                == expected)
    }

    @Test("fish does too", arguments: completions)
    func fish(line: String, expected: [String]) throws {
        try workspace.write("script", bytes: workspace.halation("completions fish").bytes)
        let script =
            "function halation; end; source script; complete -C 'halation \(line)' | cut -f1"
        let offered = try workspace.run(
            ["fish", "--no-config", "-c", script], environment: ["HOME": workspace.folder.path])
        #expect(offered.output.words.sorted() == expected)
    }

    @Test("zsh can read its script")
    func zsh() throws {
        try workspace.write("_halation", bytes: workspace.halation("completions zsh").bytes)
        #expect(try workspace.run("zsh -n _halation".words).errors.isEmpty)
    }
}
