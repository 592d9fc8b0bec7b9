import FoundationEssentials

/// `HalationEmbedTool OUTPUT [NAME FILE]...` writes text files as a Swift dictionary.
@main
struct EmbedTool {
    static func main() throws {
        let arguments = CommandLine.arguments
        var code = "let embeddedFiles: [String: String] = [\n"
        for index in stride(from: 2, to: arguments.count, by: 2) {
            let text = try String(contentsOfFile: arguments[index + 1], encoding: .utf8)
            code += "\(arguments[index].debugDescription): \(text.debugDescription),\n"
        }
        code += "]\n"
        try code.write(toFile: arguments[1], atomically: true, encoding: .utf8)
    }
}
