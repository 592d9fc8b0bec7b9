import HalationTestbed

/// Holds `docs/timeline.schema.json` and `docs/timeline.md` to the reader.
struct SchemaTests {
    private let schema: JSON

    /// Each kind of object in the schema, and a timeline in which `@` stands among its members.
    private static let places = [
        ("timeline", #"{@ "clips": []}"#),
        ("output", #"{"clips": [], "output": {@}}"#),
        ("clip", #"{"clips": [{@}]}"#),
        ("style", #"{"clips": [{"style": {@}}]}"#),
        ("sourceColor", #"{"clips": [{"sourceColor": {@}}]}"#),
        ("effect", #"{"clips": [{"effects": [{@ "name": "a"}]}]}"#),
        ("mask", #"{"clips": [{"mask": {@}}]}"#),
        ("transition", #"{"clips": [{"transition": {@ "name": "a"}}]}"#),
        ("keyframe", #"{"clips": [{"scale": [{@ "at": 0, "value": 1}]}]}"#),
    ]

    init() throws {
        schema = try JSON(parsing: Self.text("docs/timeline.schema.json"))
    }

    private static func text(_ path: String) throws -> String {
        try InputFile.text(at: Workspace.project.appending(path: path), limit: 1 << 20)
    }

    private func properties(of kind: String) -> [String: JSON] {
        (kind == "timeline" ? schema : schema.members["$defs"]?.members[kind])?
            .members["properties"]?.members ?? [:]
    }

    /// Every word that the reader's code has in quotes, which includes every key that it asks for.
    private func candidates() throws -> Set<String> {
        let code = try ["TimelineReader", "Mask+JSON"].map {
            try Self.text("Sources/Timeline/JSON/\($0).swift")
        }.joined()
        return Set(code.matches(of: /"(\$?[a-zA-Z]+)"/).map { String($0.1) })
    }

    @Test("Each object has just the keys that the reader accepts", arguments: places)
    func sameKeys(kind: String, template: String) throws {
        let listed = Set(properties(of: kind).keys)
        let accepted = try candidates().union(listed).filter { key in
            template.contains("@ \"\(key)\"") || (kind == "keyframe" && key == "value")
                || (try? Timeline(json: template.replacing("@", with: "\"\(key)\": null,"))) != nil
        }
        #expect(accepted == listed)
    }

    @Test("Giving a key its default changes nothing", arguments: places)
    func sameDefaults(kind: String, template: String) throws {
        let plain = try Timeline(json: template.replacing("@", with: ""))
        for (key, property) in properties(of: kind) {
            guard let value = property.members["default"] else { continue }
            let given = template.replacing("@", with: "\"\(key)\": \(value.text()),")
            #expect(try Timeline(json: given) == plain, "\(key)")
        }
    }

    @Test("Each menu has just the choices that there are")
    func sameChoices() {
        let menus: [(kind: String, key: String, choices: [any Choice])] = [
            ("output", "color", Transfer.allCases), ("clip", "fit", Fit.allCases),
            ("output", "channels", ChannelLayout.allCases),
            ("clip", "blend", Blend.allCases), ("style", "align", Alignment.allCases),
            ("style", "overflow", TextOverflow.allCases),
            ("keyframe", "ease", Ease.allCases), ("sourceColor", "matrix", YUVMatrix.allCases),
            ("sourceColor", "range", ColorRange.allCases),
            ("sourceColor", "primaries", Primaries.allCases),
            ("sourceColor", "transfer", Transfer.ofSources),
            ("sourceColor", "alpha", AlphaMode.allCases),
            ("sourceColor", "camera", Camera.allCases),
            ("clip", "retime", Retiming.allCases), ("mask", "shape", Mask.Shape.allCases),
        ]
        for (kind, key, choices) in menus {
            #expect(properties(of: kind)[key]?.members["enum"] == choices.map(\.name).json)
        }
    }

    @Test("The manual names every key", arguments: places.map(\.0))
    func manual(kind: String) throws {
        let other = kind == "style" ? "docs/text.md" : "docs/finishing.md"
        let page = try Self.text("docs/timeline.md") + Self.text(other)
        #expect(properties(of: kind).keys.filter { !page.contains("`\($0)`") } == [])
    }
}

extension JSON {
    fileprivate var members: [String: JSON] {
        guard case .object(let members) = self else { return [:] }
        return Dictionary(members.map { ($0.key, $0.value) }) { $1 }
    }
}
