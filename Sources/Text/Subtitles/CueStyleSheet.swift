import HalationCore
import HalationMedia

/// The rules of a WebVTT file's `STYLE` blocks that give words a colour, a weight or a slant.
struct CueStyleSheet {
    /// By what stands in the parentheses of `::cue()`, without quotation marks.
    private var looks: [String: CueLook] = [:]
    /// The colours of all cues, which yield to the clip's own.
    private var color: Color?
    private var background: Color?

    /// The classes that the standard gives every file, for letters and with `bg_` behind them.
    private static let colorClasses = "white lime cyan red yellow magenta blue black"
        .split(separator: " ").compactMap { name in Color(html: String(name)).map { (name, $0) } }

    init() {
        for (name, color) in Self.colorClasses {
            looks[".\(name)"] = CueLook(color: color)
            looks[".bg_\(name)"] = CueLook(color: nil, background: color)
        }
    }

    /// The look that these selectors give together. The empty one is that of a whole cue.
    func look(for selectors: [String]) -> CueLook {
        selectors.compactMap { looks[$0] }.reduce(CueLook(), +)
    }

    /// A clip's style, with the sheet's colours where it has none of its own.
    func completing(_ style: TextStyle) -> TextStyle {
        guard let color, color.alpha > 0, style.color == TextStyle().color else { return style }
        var style = style
        style.color = color
        if let background, background.alpha > 0, style.outlineColor == TextStyle().outlineColor {
            style.outlineColor = background
        }
        return style
    }

    mutating func add(css: String) {
        for rule in css.replacing(/\/\*.*?\*\//, with: "").split(separator: "}") {
            let halves = rule.split(separator: "{")
            guard halves.count == 2 else { continue }
            let properties = halves[1].lowercased().split(separator: ";").reduce(
                into: [String: String]()
            ) { properties, declaration in
                let parts = declaration.split(separator: ":", maxSplits: 1)
                guard parts.count == 2 else { return }
                properties[parts[0].trimmed] = parts[1].prefix { $0 != "!" }.trimmed
            }
            for selector in halves[0].split(separator: ",") {
                guard let match = selector.trimmed.firstMatch(of: /::cue(?:\((.*)\))?$/)
                else { continue }
                add(properties, to: (match.1 ?? "").filter { !"\"'\\".contains($0) }.trimmed)
            }
        }
    }

    private mutating func add(_ properties: [String: String], to selector: String) {
        let letters = properties["color"].flatMap(Self.color)
        let behind = (properties["background-color"] ?? properties["background"]).flatMap(
            Self.color)
        var arguments: [String: String] = [:]
        arguments["b"] = properties["font-weight"].map { weight in
            weight.hasPrefix("bold") || (Int(weight) ?? 0) >= 600 ? "1" : "0"
        }
        arguments["i"] = properties["font-style"].map { $0 == "normal" ? "0" : "1" }
        arguments["u"] = properties["text-decoration"].map { $0.contains("underline") ? "1" : "0" }
        var look = CueLook(arguments)
        if selector.isEmpty {
            (color, background) = (letters ?? color, behind ?? background)
        } else {
            look = look + CueLook(color: letters, background: behind)
        }
        looks[selector] = (looks[selector] ?? CueLook()) + look
    }

    private static func color(_ text: String) -> Color? {
        guard text.hasPrefix("rgb") else { return Color(html: text) }
        let numbers = text.split { !$0.isNumber && $0 != "." }.compactMap { Double($0) }
        guard numbers.count >= 3 else { return nil }
        return Color(
            red: numbers[0] / 255, green: numbers[1] / 255, blue: numbers[2] / 255,
            alpha: numbers.dropFirst(3).first ?? 1)
    }
}
