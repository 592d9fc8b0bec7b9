import HalationCore

/// A JSON value and the key path that leads to it, so that every error names its place.
package struct JSONReader {
    package let json: JSON
    package var place: String

    package init(json: JSON, place: String = "") {
        self.json = json
        self.place = place
    }

    package func error(_ code: HalationError.Code, _ message: String) -> HalationError {
        HalationError(code, message, place: place.isEmpty ? nil : place)
    }

    /// The error for a value that is not what was expected.
    package func mismatch(_ expected: String) -> HalationError {
        let found =
            switch json {
            case .null: "null"
            case .truth(let truth): "\(truth)"
            case .number(let text): String(text.prefix(40))
            case .string(let text): text.quoted
            case .array(let items): "a list of \(items.count)"
            case .object: "an object"
            }
        return error(.invalidValue, "this must be \(expected), not \(found)")
    }

    package func truth() throws -> Bool {
        guard case .truth(let truth) = json else { throw mismatch("true or false") }
        return truth
    }

    package func string() throws -> String {
        guard case .string(let text) = json else { throw mismatch("text in quotes") }
        return text
    }

    /// A number's or a string's text. A number in quotes is still plainly a number.
    private var scalarText: String? {
        switch json {
        case .number(let text), .string(let text): text.trimmed
        default: nil
        }
    }

    package func number() throws -> Double {
        guard let value = scalarText.flatMap(Double.init), value.isFinite else {
            throw mismatch("a finite number")
        }
        return value
    }

    package func integer() throws -> Int {
        guard let value = Int(exactly: try number()) else { throw mismatch("a whole number") }
        return value
    }

    package func parsed<Value: LosslessStringConvertible>(_ expected: String) throws -> Value {
        guard let value = scalarText.flatMap(Value.init) else { throw mismatch(expected) }
        return value
    }

    package func time() throws -> Time {
        try parsed("a time, such as 2.5, \"1:02.5\" or \"1001/30000\"")
    }

    package func color() throws -> Color {
        try parsed("a colour, such as \"#ff6633\"")
    }

    package func choice<Value: Choice>(
        among choices: [Value] = Array(Value.allCases)
    ) throws -> Value {
        try locating(place: place) { try Value(named: string(), among: choices) }
    }

    /// The length of a list, which is known without making a reader for each item.
    package var itemCount: Int { if case .array(let items) = json { items.count } else { 0 } }

    package func items() throws -> [JSONReader] {
        guard case .array(let items) = json else { throw mismatch("a list") }
        return items.enumerated().map { JSONReader(json: $1, place: "\(place)[\($0)]") }
    }

    package func vector<Vector: SIMD<Double>>() throws -> Vector {
        guard case .array(let numbers) = json, numbers.count == Vector.scalarCount else {
            throw mismatch("a list of \(Vector.scalarCount) numbers")
        }
        return Vector(try items().map { try $0.number() })
    }

    package func members() throws -> [(key: String, value: JSONReader)] {
        guard case .object(let members) = json else { throw mismatch("an object") }
        let prefix = place.isEmpty ? "" : "\(place)."
        return members.map {
            ($0.key, JSONReader(json: $0.value, place: prefix + $0.key.prefix(80)))
        }
    }

    /// Reads an object with a fixed set of keys: those that `read` asks for.
    package func object<Value>(_ read: (JSONFields) throws -> Value) throws -> Value {
        let fields = JSONFields(self, members: try members())
        do {
            let value = try read(fields)
            try fields.refuseUnknownKeys()
            return value
        } catch let missing as JSONFields.Missing {
            // A key is most often missing because it is misspelt.
            let typo = fields.unknown.first {
                $0.key.suggestion(among: [missing.key]).hasSuffix("?")
            }
            throw typo.map { fields.refusal(of: $0) }
                ?? error(.invalidValue, "\"\(missing.key)\" is missing")
        }
    }
}

/// The members of one object, matched in any letter case. A null counts as absent.
package final class JSONFields {
    typealias Member = (key: String, value: JSONReader)

    struct Missing: Error {
        let key: String
    }

    private let object: JSONReader
    private var known: [String] = []
    /// The members that nothing has asked for.
    private(set) var unknown: [Member]

    init(_ object: JSONReader, members: [Member]) {
        self.object = object
        unknown = members
    }

    package subscript(key: String) -> JSONReader? {
        known.append(key)
        let matches = { (member: Member) in
            member.key.utf8.count == key.utf8.count && member.key.lowercased() == key.lowercased()
        }
        guard let index = unknown.firstIndex(where: matches) else { return nil }
        let value = unknown.remove(at: index).value
        return value.json == .null ? nil : value
    }

    package func required(_ key: String) throws -> JSONReader {
        guard let value = self[key] else { throw Missing(key: key) }
        return value
    }

    func refuseUnknownKeys() throws {
        if let member = unknown.first { throw refusal(of: member) }
    }

    func refusal(of member: Member) -> HalationError {
        let key = member.key.quoted
        return known.contains { $0.lowercased() == member.key.lowercased() }
            ? object.error(.syntax, "\(key) is given twice")
            : member.value.error(
                .unknownKey, "there is no key \(key) here.\(member.key.suggestion(among: known))")
    }
}
