import HalationCore
import HalationMedia

/// The text of an SRT or WebVTT cue. All of it shows as it was typed, but for the tags that the
/// formats know, SRT's commands in braces and WebVTT's character references.
struct CueText {
    private enum Token {
        case text(String)
        case opening(Tag)
        case closing(String)
        /// Of ASS, which many SRT files borrow.
        case commands([Command])
    }

    /// Such as `<v.loud Ann>`.
    private struct Tag {
        let name: String
        let classes: [Substring]
        let annotation: String
    }

    let text: String
    let format: SubtitleFile.Format
    /// What stands above its times.
    let label: String?
    let sheet: CueStyleSheet

    /// The command that each tag of emphasis turns on.
    private static let emphases = [
        "b": "b", "strong": "b", "i": "i", "em": "i", "u": "u", "s": "s",
    ]
    /// Tags that need no closing one to be told from a word in angle brackets.
    private static let plainTags: Set = ["b", "i", "u", "font", "br"]
    private static let webVTTTags: Set = ["c", "v", "lang", "ruby", "rt"]
    /// The commands of ASS that SRT may have. The others count in a script's pixels.
    private static let borrowed: Set = ["b", "i", "u", "s", "1c"]
    /// No tag or reference is longer, and none is nested deeper, which keeps the work linear.
    private static let lengthLimit = 256
    private static let depthLimit = 32

    /// Where its `{\an8}`, or the older `{\a6}`, puts it.
    var align: Alignment? {
        guard text.utf8.contains(UInt8(ascii: "{")) else { return nil }
        let older = [1, 2, 3, 9, 10, 11, 5, 6, 7]
        for case .commands(let commands) in tokens {
            for command in commands where ["an", "a"].contains(command.name) {
                let numbers = command.name == "an" ? Array(1...9) : older
                guard let index = numbers.firstIndex(of: Int(command.argument) ?? 0)
                else { continue }
                return Alignment.allCases[index]
            }
        }
        return nil
    }

    /// Whether its first letter is of Hebrew, Arabic or a script near them.
    var isRightToLeft: Bool {
        let first = markup.pieces.lazy.compactMap(\.letter).first(where: \.isLetter)
        let blocks: [ClosedRange<UInt32>] = [0x590...0x8FF, 0xFB1D...0xFDFF, 0xFE70...0xFEFF]
        return blocks.contains { $0.contains(first?.unicodeScalars.first?.value ?? 0) }
    }

    var markup: Markup {
        let whole = sheet.look(for: ["", "#\(label ?? "")"])
        var open: [(name: String, look: CueLook)] = []
        var (pieces, words, shown) = ([Markup.Piece](), "", CueLook())
        // Words gather while their look holds, since references can spell out one emoji together.
        func flush() {
            pieces += exchange(&words, with: "").map(Markup.Piece.init)
        }
        for token in tokens {
            switch token {
            case .text(let text):
                let look = open.reduce(whole) { $0 + $1.look }
                if look != shown {
                    flush()
                    pieces.append(.commands(look.commands(from: shown).text))
                    shown = look
                }
                words += text
            case .opening(let tag) where open.count < Self.depthLimit:
                // A reading that would stand above its word follows it.
                if tag.name == "rt" { words += "(" }
                open.append((tag.name, look(of: tag)))
            case .closing(let name):
                let names = name == "ruby" ? ["rt", name] : [name]
                for name in names {
                    guard let index = open.lastIndex(where: { $0.name == name }) else { continue }
                    if open.remove(at: index).name == "rt" { words += ")" }
                }
            case .commands(let commands):
                flush()
                pieces.append(.commands(commands.filter { Self.borrowed.contains($0.name) }.text))
            case .opening:
                break
            }
        }
        flush()
        return Markup(pieces: pieces)
    }

    private func look(of tag: Tag) -> CueLook {
        let classes = tag.classes.flatMap { [".\($0)", "\(tag.name).\($0)"] }
        let voices = ["", "v"].map { "\($0)[voice=\(tag.annotation)]" }
        let styled = sheet.look(for: [tag.name] + classes + (tag.name == "v" ? voices : []))
        if let command = Self.emphases[tag.name] { return CueLook([command: "1"]) + styled }
        guard tag.name == "font" else { return styled }
        var attributes: [String: String] = [:]
        for match in tag.annotation.matches(of: /(\w+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"']+))/) {
            attributes[match.1.lowercased()] = (match.2 ?? match.3 ?? match.4)?.trimmed
        }
        var arguments: [String: String] = [:]
        arguments["fn"] = attributes["face"]?.filter { !"\\{}()".contains($0) }
        arguments["fs"] =
            attributes["size"].flatMap { UInt16($0.prefix(while: \.isNumber)) }?.description
        return CueLook(arguments) + CueLook(color: attributes["color"].flatMap(Color.init(html:)))
    }

    private var tokens: [Token] {
        let closed = Set(
            text.split(separator: "<").filter { $0.first == "/" }.map {
                $0.dropFirst().prefix { $0 != ">" }.trimmed.lowercased()
            })
        var (tokens, rest) = ([Token](), text[...])
        while !rest.isEmpty {
            let plain = rest.dropFirst().prefix { $0 != "<" && $0 != "{" && $0 != "&" }
            let (token, end) =
                token(at: rest.prefix(Self.lengthLimit), closed: closed)
                ?? (.text(String(rest[..<plain.endIndex])), plain.endIndex)
            tokens.append(token)
            rest = rest[end...]
        }
        return tokens
    }

    /// The markup that a text starts with, if it does, and where that ends.
    private func token(at text: Substring, closed: Set<String>) -> (Token, String.Index)? {
        switch text.first {
        case "<":
            guard let end = text.firstIndex(of: ">") else { return nil }
            return tag(text[..<end].dropFirst(), closed: closed).map {
                ($0, text.index(after: end))
            }
        case "{" where format == .srt:
            guard let end = text.firstIndex(of: "}") else { return nil }
            return commands(text[..<end].dropFirst()).map {
                (.commands($0), text.index(after: end))
            }
        case "&" where format == .webVTT:
            let name = text.dropFirst().prefix {
                $0.isASCII && ($0.isLetter || $0.isNumber || $0 == "#")
            }
            let end = text[name.endIndex...].trimmingPrefix(";").startIndex
            return (.text(String(characterReference: text[..<end])), end)
        default:
            return nil
        }
    }

    /// What some text between angle brackets means, unless it is just that.
    private func tag(_ inside: Substring, closed: Set<String>) -> Token? {
        // The time of a word, for karaoke.
        if inside.first?.isNumber == true, inside.contains(":"), inside.contains("."),
            inside.allSatisfy({ $0.isNumber || $0 == ":" || $0 == "." })
        {
            return .text("")
        }
        let body = inside.trimmed.trimmingPrefix("/")
        let head = body.prefix { !$0.isWhitespace && $0 != "/" }
        let parts = head.split(separator: ".")
        guard let typed = parts.first.map(String.init), case let name = typed.lowercased()
        else { return nil }
        let isKnown =
            Self.emphases[name] != nil || Self.webVTTTags.contains(name) || name == "span"
        let standsAlone =
            Self.plainTags.contains(format == .srt ? name : typed)
            || (format == .webVTT && Self.webVTTTags.contains(typed))
        guard standsAlone || ((isKnown || name == "font") && closed.contains(name)) else {
            return nil
        }
        if name == "br" { return .text("\n") }
        if inside.trimmed.first == "/" { return .closing(name) }
        let annotation = body[head.endIndex...].trimmed
        guard annotation.isEmpty || Self.emphases[name] == nil else { return nil }
        return .opening(Tag(name: name, classes: Array(parts.dropFirst()), annotation: annotation))
    }

    /// What some text between braces means, unless it is just that.
    private func commands(_ inside: Substring) -> [Command]? {
        // MicroDVD's emphasis, which converters leave in.
        if ["y:b", "y:i", "y:u"].contains(inside.lowercased()) {
            return [Command(name: inside.suffix(1).lowercased(), argument: "1")]
        }
        let commands = Command.all(in: String(inside))
        // A path such as `{\share}` starts like a command, and goes on with letters.
        guard inside.first == "\\", let first = commands.first,
            first.name == "fn" || first.argument.first?.isLetter != true
        else { return nil }
        return commands
    }
}
