import FoundationEssentials
import Halation
import HalationProjects
import HalationStudio

extension Command {
    static let studio = [
        Command(
            name: "studio", usage: "",
            summary: "Edit projects, write shaders and export, in a browser.",
            groups: [OptionGroup("Options", .port, .noBrowser, .effectsDir), .machine],
            examples: ["", "--port 8600 --no-browser"]
        ) { arguments, console in
            if let stray = arguments.operands.first {
                throw HalationError(
                    .usage, "the studio takes no \(stray.quoted). Import files in its page.")
            }
            let port = try arguments.parsed(.port, "a port from 0 to 65535") { UInt16($0) }
            let engine = try arguments.engine()
            let library = try await ProjectLibrary(engine: engine)
            let studio = try Studio(engine: engine, library: library, folders: .ofUser())
            try await studio.run(port: port.map(Int.init)) { address, ticket in
                console.print(address)
                console.note("The studio runs at this address until you press Ctrl-C.")
                if !arguments.has(.noBrowser) { openBrowser(at: ticket, console: console) }
            }
        }
    ]

    private static func openBrowser(at address: String, console: Console) {
        // In a session of its own, a browser that this starts outlives the terminal's Ctrl-C.
        let script =
            #"command -v xdg-open && { setsid xdg-open "$0" </dev/null >/dev/null 2>&1 & }"#
        try? startThread("browser") {
            let shell = try ChildProcess(
                ["sh", "-c", script, address], pipe: .output, orFailWith: .usage)
            if shell.wait() != 0 { console.note("There is no xdg-open, so open it yourself.") }
        }
    }
}

extension Option {
    fileprivate static let port = Option(
        "port", value: "N",
        "The port to listen on, at 127.0.0.1. Default: the last one, or any that is free.")
    fileprivate static let noBrowser = Option("no-browser", "Only print the address.")
}

extension Studio.Folders {
    fileprivate static func ofUser() throws -> Self {
        guard let effects = UserFolders.effects, let cache = UserFolders.cache else {
            throw HalationError(.usage, "the studio needs a home folder. Set HOME.")
        }
        let config = effects.deletingLastPathComponent().deletingLastPathComponent()
        return Self(
            effects: effects, exports: cache.appending(path: "exports"),
            state: cache.appending(path: "studio"), videos: videos(config: config))
    }

    /// `user-dirs.dirs` has lines such as `XDG_VIDEOS_DIR="$HOME/Vidéos"`.
    private static func videos(config: URL) -> URL {
        let environment = ProcessInfo.processInfo.environment
        let home = environment["HOME"] ?? URL.homeDirectory.path
        let lines =
            (try? InputFile.text(at: config.appending(path: "user-dirs.dirs"), limit: 1 << 20))?
            .split(whereSeparator: \.isNewline).map(\.trimmed)
        let listed = lines?.last { $0.hasPrefix("XDG_VIDEOS_DIR=\"") }?
            .split(separator: "\"").dropFirst().first?.replacing("$HOME", with: home)
        let path = [environment["XDG_VIDEOS_DIR"], listed.map(String.init)].compactMap(\.self)
            .first { $0.hasPrefix("/") }
        return URL(filePath: path ?? "\(home)/Videos")
    }
}
