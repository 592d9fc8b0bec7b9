import HalationCore

/// Splits a file for mpv into its blocks, each of which opens with lines that start with `//!`.
struct HookReader {
    struct Block {
        /// The words after each keyword, each time that it stands there.
        fileprivate(set) var directives: [String: [[String]]] = [:]
        fileprivate(set) var body = ""
        let place: SourcePlace
        /// The line on which the body starts.
        fileprivate(set) var bodyLine = 0

        subscript(keyword: String) -> [String]? { directives[keyword]?.last }

        /// The first word of each of a keyword's lines.
        func names(after keyword: String) -> [String] {
            (directives[keyword] ?? []).compactMap(\.first)
        }
    }

    private(set) var shaders: [Block] = []
    private(set) var tables: [String: EffectParameter.Image] = [:]
    private(set) var parameters: [EffectParameter] = []
    /// The `#define` lines of its constants.
    private(set) var definitions: [String] = []

    private static let mark = "//!"
    private static let keywords = [
        "HOOK", "BIND", "SAVE", "DESC", "WIDTH", "HEIGHT", "WHEN", "OFFSET", "COMPONENTS",
        "COMPUTE", "TEXTURE", "SIZE", "FORMAT", "FILTER", "BORDER", "PARAM", "TYPE", "MINIMUM",
        "MAXIMUM",
    ]

    static func recognises(_ file: SourceFile) -> Bool {
        file.text.lines.contains { $0.utf8.starts(with: "//!HOOK".utf8) }
    }

    /// Nil for a file of any other kind.
    init?(_ file: SourceFile) throws {
        guard Self.recognises(file) else { return nil }
        for block in try Self.blocks(of: file) {
            try locating(at: block.place) {
                if let name = block.names(after: "TEXTURE").first {
                    tables[name] = try EffectParameter.Image(table: block)
                } else if let name = block.names(after: "PARAM").first {
                    try readParameter(name, from: block)
                } else {
                    shaders.append(block)
                }
            }
        }
    }

    var summary: String {
        shaders.lazy.compactMap { $0["DESC"] }.first?.joined(separator: " ") ?? ""
    }

    private static func blocks(of file: SourceFile) throws -> [Block] {
        var blocks: [Block] = []
        for (index, line) in file.text.lines.enumerated() {
            let place = SourcePlace(file: file.name, line: index + 1)
            guard line.utf8.starts(with: mark.utf8) else {
                if !blocks.isEmpty { blocks[blocks.count - 1].body += line + "\n" }
                continue
            }
            let words = line.dropFirst(mark.count).split(whereSeparator: \.isWhitespace)
            let keyword = String(words.first ?? "")
            guard keywords.contains(keyword) else {
                throw ShaderFault(refusal(of: keyword), at: place)
            }
            if blocks.last?.body.isEmpty != true { blocks.append(Block(place: place)) }
            blocks[blocks.count - 1].directives[keyword, default: []].append(
                words.dropFirst().map(String.init))
            blocks[blocks.count - 1].bodyLine = index + 2
        }
        return blocks
    }

    private static func refusal(of keyword: String) -> HalationError {
        guard ["STORAGE", "BUFFER"].contains(keyword) else {
            return invalidShader(
                "no directive is named \(keyword.quoted).\(keyword.suggestion(among: keywords))")
        }
        return invalidShader(
            "a hook's \(keyword) would make each frame depend on which were drawn before it")
    }

    private mutating func readParameter(_ name: String, from block: Block) throws {
        let type = block["TYPE"] ?? []
        let values = block.body.split(whereSeparator: \.isWhitespace).map(String.init)
        let isMenu = type.contains("ENUM")
        guard name.isIdentifier, let initial = isMenu ? 0 : values.first.flatMap(Double.init),
            initial.isFinite
        else {
            throw invalidShader("a parameter has a name, and a number on the line after its type")
        }
        if isMenu { definitions += values.enumerated().map { "#define \($1) \($0)" } }
        // These are compiled in, so they keep their defaults.
        guard !type.contains("DEFINE"), !type.contains("CONSTANT") else {
            let text = isMenu ? "0" : type.last == "float" ? "\(initial)" : values[0]
            return definitions.append("#define \(name) \(text)")
        }
        var parameter = EffectParameter(name: name, type: type.last == "float" ? "float" : "int")
        parameter.summary = block["DESC"]?.joined(separator: " ") ?? ""
        parameter.initial.x = initial
        if isMenu {
            (parameter.menu, parameter.menuValues) = (values, values.indices.map(Double.init))
        }
        let ends = ["MINIMUM", "MAXIMUM"].compactMap { block[$0]?.first.flatMap(Double.init) }
        if ends.count == 2, ends[0] <= initial, initial <= ends[1] {
            parameter.range = ends[0]...ends[1]
        }
        parameters.append(parameter)
    }
}
