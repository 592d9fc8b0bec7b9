import FoundationEssentials

/// `HalationEmbedTool OUTPUT FOLDER NAME...` writes the named text files as a Swift dictionary.
@main
struct EmbedTool {
    static func main() throws {
        let arguments = CommandLine.arguments
        let folder = URL(filePath: arguments[2])
        var code = "let embeddedFiles: [String: String] = [\n"
        for name in arguments.dropFirst(3) {
            let text = try String(contentsOf: folder.appending(path: name), encoding: .utf8)
            code += "\(name.debugDescription): \(text.debugDescription),\n"
        }
        code += "]\n"
        try code.write(toFile: arguments[1], atomically: true, encoding: .utf8)
    }
}
