import FoundationEssentials

extension Workspace {
    /// The Python that `make test` and `make bench` install Playwright for.
    package static let browserPython = project.appending(path: ".build/studio/bin/python")

    /// The path of one of the scripts that drive the studio's page.
    package static func script(_ name: String) -> String {
        project.appending(path: "Tests/Studio/Scripts/\(name)").path
    }
}
