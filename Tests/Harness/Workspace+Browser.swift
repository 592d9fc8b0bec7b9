import FoundationEssentials

extension Workspace {
    /// The Python that `make test` and `make bench` install Playwright for.
    package static let browserPython = project.appending(path: ".build/studio/bin/python")

    /// The numbers that some frames of a film at 30 fps show in Chromium.
    package func played(_ name: String, frames: [Int]) throws -> [Int] {
        let command = ["timeout", "400", Self.browserPython.path, Self.script("play.py"), name]
        return try run(command + frames.map(String.init)).output.trimmed.words.compactMap {
            Int($0)
        }
    }

    /// The path of one of the scripts that drive the studio's page.
    package static func script(_ name: String) -> String {
        project.appending(path: "Tests/Studio/Scripts/\(name)").path
    }
}
