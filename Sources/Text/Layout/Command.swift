import HalationCore

/// One of the commands between the braces of ASS, such as `\fs20`.
struct Command {
    let name: String
    let argument: String

    /// A name that starts like another comes before it.
    private static let names = """
        alpha an a blur bord be b clip c fade fad fax fay fe fn frx fry frz fr fscx fscy fsc fsp \
        fs iclip i kf ko k K move org pbo pos p q r shad s t u xbord xshad ybord yshad \
        1a 2a 3a 4a 1c 2c 3c 4c
        """.split(separator: " ").map(String.init)
    private static let synonyms = ["c": "1c", "fr": "frz"]

    /// Those in a text. What is no command is a comment, and is left out.
    static func all(in text: String) -> [Command] {
        var depth = 0
        // The commands that `\t` animates stand in its parentheses.
        let parts = text.drop { $0 != "\\" }.split { character in
            depth = max(depth + (character == "(" ? 1 : character == ")" ? -1 : 0), 0)
            return character == "\\" && depth == 0
        }
        return parts.compactMap { part in
            let part = part.trimmed
            return names.first(where: part.hasPrefix).map {
                Command(name: synonyms[$0] ?? $0, argument: part.dropFirst($0.count).trimmed)
            }
        }
    }

    var text: String { "\\\(name)\(argument)" }

    /// Its argument, if that is a number that libass could draw with.
    var number: Double? { Double(argument).flatMap { abs($0) < 1e6 ? $0 : nil } }

    /// Whether it changes how much room letters take.
    var changesMetrics: Bool {
        ["r", "fn", "fs", "fsc", "fscx", "fscy", "fsp", "b", "i"].contains(name)
    }

    /// What it does to the letters' colours, at once or over time.
    var colorPart: Command? {
        guard name == "t" else { return name == "1c" || name == "2c" ? self : nil }
        let timing = argument.prefix { $0 != "\\" }
        let animated = String(argument.dropFirst(timing.count).prefix { $0 != ")" })
        let colors = Self.all(in: animated).filter { $0.name != "t" }.compactMap(\.colorPart)
        return colors.isEmpty ? nil : Command(name: name, argument: timing + colors.text + ")")
    }
}

extension [Command] {
    var text: String { map(\.text).joined() }
}
