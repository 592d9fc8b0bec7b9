import Foundation
import PackagePlugin

/// Compiles the text of the shaders, or of the studio's page, into the target, so that a copied
/// binary needs no checkout beside it.
@main
struct EmbedFiles: BuildToolPlugin {
    /// Where Debian's `libjs-codemirror` lies, and the parts of it that the page uses.
    private let codeMirror = URL(filePath: "/usr/share/javascript/codemirror")
    private let codeMirrorParts = [
        "lib/codemirror.js", "lib/codemirror.css", "mode/clike/clike.js",
        "addon/edit/matchbrackets.js", "addon/comment/comment.js",
    ]

    func createBuildCommands(context: PluginContext, target: Target) throws -> [Command] {
        let root = context.package.directoryURL
        let files =
            try target.name == "HalationStudio"
            ? pageFiles(root: root) : files(in: root.appending(path: "Shaders"), ending: ["glsl"])
        let output = context.pluginWorkDirectoryURL.appending(path: "EmbeddedFiles.swift")
        return [
            .buildCommand(
                displayName: "Embedding files in \(target.name)",
                executable: try context.tool(named: "HalationEmbedTool").url,
                arguments: [output.path] + files.flatMap { [$0.name, $0.url.path] },
                inputFiles: files.map(\.url), outputFiles: [output])
        ]
    }

    private func pageFiles(root: URL) throws -> [(name: String, url: URL)] {
        let page = root.appending(path: "Sources/Studio/Page")
        let sample =
            try files(in: root.appending(path: "Sources/Studio/Sample"), ending: ["json"])
            + [("landscape.glsl", root.appending(path: "examples/effects/landscape.glsl"))]
        return try files(in: page, ending: ["html", "js", "css", "svg"])
            + sample.map { ("sample/\($0)", $1) }
            + codeMirrorParts.map { codeMirror.appending(path: $0) }
            .map { ("codemirror/\($0.lastPathComponent)", $0) }
    }

    private func files(in folder: URL, ending: [String]) throws -> [(name: String, url: URL)] {
        try FileManager.default.subpathsOfDirectory(atPath: folder.path).sorted()
            .map { (name: $0, url: folder.appending(path: $0)) }
            .filter { ending.contains($0.url.pathExtension) }
    }
}
