import FoundationEssentials
import HalationCore

/// The JSON in the comment that opens a file in the Interactive Shader Format.
struct ISFHeader: Decodable {
    /// A number, a truth value, a list of numbers or a text. Files use them for one another.
    struct Value: Decodable {
        var numbers: [Double] = []
        var text = ""

        init(from decoder: any Decoder) throws {
            let value = try decoder.singleValueContainer()
            if let list = try? value.decode([Value].self) {
                numbers = list.flatMap(\.numbers)
            } else if let truth = try? value.decode(Bool.self) {
                numbers = [truth ? 1 : 0]
            } else {
                text = try (try? value.decode(String.self)) ?? "\(value.decode(Double.self))"
                let number = ["false": 0, "true": 1][text.lowercased()] ?? Double(text)
                numbers = number.flatMap { abs($0) < 1e30 ? [$0] : nil } ?? []
            }
        }
    }

    struct Input: Decodable {
        let name: String
        let type: String
        let label, `default`, min, max: Value?
        let values, labels: [Value]?
    }

    struct Pass: Decodable {
        let target: String?
        let persistent, float, width, height: Value?
    }

    struct Import: Decodable {
        let path: String
    }

    private enum CodingKeys: String, CodingKey {
        case description, inputs, passes, imported
        case persistentBuffers = "persistent_buffers"
    }

    let description: String?
    let inputs: [Input]
    let passes: [Pass]
    let imported: [String: Import]
    let persistentTargets: Set<String>

    init(from decoder: any Decoder) throws {
        let keys = try decoder.container(keyedBy: CodingKeys.self)
        description = try keys.decodeIfPresent(Value.self, forKey: .description)?.text
        inputs = try keys.decodeIfPresent([Input].self, forKey: .inputs) ?? []
        passes = try keys.decodeIfPresent([Pass].self, forKey: .passes) ?? []
        // Editors write an empty list where there is nothing to import or to keep.
        func has(_ key: CodingKeys) -> Bool {
            keys.contains(key) && (try? keys.decode([String].self, forKey: key)) != []
        }
        imported = has(.imported) ? try keys.decode([String: Import].self, forKey: .imported) : [:]
        // Version 1 names them in a list, or as the keys of an object.
        let listed =
            (try? keys.decode([String].self, forKey: .persistentBuffers))
            ?? (try? keys.nestedContainer(keyedBy: Key.self, forKey: .persistentBuffers))?
            .allKeys.map(\.stringValue)
        persistentTargets = Set(
            passes.filter { $0.persistent?.numbers.first ?? 0 > 0 }.compactMap(\.target)
                + (listed ?? []))
    }

    /// Nil if the code has no `main`, or no such comment before it.
    static func comment(opening code: Lexer) -> Lexer.Comment? {
        guard code.tokens.contains(where: { $0.text == "main" }) else { return nil }
        return code.openingComments.first { $0.isBlock && $0.text.hasPrefix("{") }
    }

    init?(opening code: Lexer, name: String) throws {
        guard let comment = Self.comment(opening: code) else { return nil }
        let decoder = JSONDecoder()
        decoder.allowsJSON5 = true
        decoder.keyDecodingStrategy = .custom { path in
            let isImageName =
                path.count == 2
                && ["imported", "persistent_buffers"].contains(path[0].stringValue.lowercased())
            let key = path[path.count - 1].stringValue
            return Key(stringValue: isImageName ? key : key.lowercased())
        }
        // Descriptions are often written over several lines, which JSON does not allow.
        let json = comment.text.replacing("\n", with: " ").replacing("\t", with: " ")
        do {
            self = try decoder.decode(ISFHeader.self, from: Data(json.utf8))
        } catch let error as DecodingError {
            throw HalationError(
                .invalidShader, "the ISF header \(error.fault)", file: name,
                place: "\(comment.line)")
        }
    }
}

private struct Key: CodingKey {
    let stringValue: String
    var intValue: Int? { nil }

    init(stringValue: String) {
        self.stringValue = stringValue
    }

    init?(intValue: Int) { nil }
}

extension DecodingError {
    var fault: String {
        func place(_ path: [any CodingKey]) -> String {
            let steps = path.map {
                $0.intValue.map { "[\($0)]" } ?? ".\($0.stringValue.uppercased())"
            }
            return String(steps.joined().dropFirst())
        }
        return switch self {
        case .keyNotFound(let key, let context): "lacks \(place(context.codingPath + [key]))"
        case .typeMismatch(_, let context), .valueNotFound(_, let context):
            "has the wrong kind of value at \(place(context.codingPath))"
        default: "is not valid JSON"
        }
    }
}
