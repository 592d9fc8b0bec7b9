import CHalationJSON
import HalationCore

/// A JSON value. Numbers keep their text, and objects the order of their keys.
package enum JSON: Hashable, Sendable {
    case null
    case truth(Bool)
    case number(String)
    case string(String)
    case array([JSON])
    case object([Member])

    package struct Member: Hashable, Sendable {
        package var key: String
        package var value: JSON

        package init(key: String, value: JSON) {
            self.key = key
            self.value = value
        }
    }

    /// An object of the members that are not nil.
    package init(_ members: KeyValuePairs<String, (any JSONWritable)?>) {
        self = .object(
            members.compactMap { key, value in value.map { Member(key: key, value: $0.json) } })
    }
}

extension JSON {
    private static let depthLimit: Int32 = 128

    /// Reads JSON as people type it, with comments and trailing commas.
    package init(parsing text: String) throws(HalationError) {
        let survey = try JSONSurvey(text)
        guard let reader = json_tokener_new_ex(Self.depthLimit) else {
            throw HalationError(.outOfMemory, "there is no memory left to read JSON")
        }
        defer { json_tokener_free(reader) }
        // The line end closes a last comment, and the terminator says that no more will come.
        let whole = text + "\n"
        let value = json_tokener_parse_ex(reader, whole, Int32(clamping: whole.utf8.count + 1))
        defer { json_object_put(value) }
        let status = json_tokener_get_error(reader)
        let end = json_tokener_get_parse_end(reader)
        guard status == json_tokener_success, end >= whole.utf8.count else {
            let line = text.utf8.prefix(end).count { $0 == UInt8(ascii: "\n") } + 1
            let cause =
                status == json_tokener_success
                ? "there is more text after its end"
                : String(cString: json_tokener_error_desc(status))
            throw HalationError(.syntax, "this is not valid JSON: \(cause)", place: "\(line)")
        }
        if let repetition = survey.repetition { throw repetition }
        self.init(value)
    }

    private init(_ value: OpaquePointer?) {
        switch json_object_get_type(value) {
        case json_type_boolean:
            self = .truth(json_object_get_boolean(value) != 0)
        case json_type_int, json_type_double:
            self = .number(String(cString: json_object_get_string(value)))
        case json_type_string:
            // A `\u0000` would cut the string short wherever C is handed it.
            let bytes = UnsafeRawBufferPointer(
                start: json_object_get_string(value), count: Int(json_object_get_string_len(value)))
            let text = String(decoding: bytes, as: UTF8.self)
            self = .string(bytes.contains(0) ? text.replacing("\0", with: "\u{FFFD}") : text)
        case json_type_array:
            let indices = 0..<json_object_array_length(value)
            self = .array(indices.map { JSON(json_object_array_get_idx(value, $0)) })
        case json_type_object:
            var members: [Member] = []
            var (next, end) = (json_object_iter_begin(value), json_object_iter_end(value))
            while json_object_iter_equal(&next, &end) == 0 {
                let key = String(cString: json_object_iter_peek_name(&next))
                members.append(Member(key: key, value: JSON(json_object_iter_peek_value(&next))))
                json_object_iter_next(&next)
            }
            self = .object(members)
        default:
            self = .null
        }
    }

    /// The value as indented text, or on one line.
    package func text(isPretty: Bool = true) -> String {
        let value = makeObject()
        defer { json_object_put(value) }
        let layout = isPretty ? JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED : 0
        return String(
            cString: json_object_to_json_string_ext(value, layout | JSON_C_TO_STRING_NOSLASHESCAPE))
    }

    private func makeObject() -> OpaquePointer? {
        switch self {
        case .null:
            return nil
        case .truth(let truth):
            return json_object_new_boolean(truth ? 1 : 0)
        case .number(let text):
            return json_object_new_double_s(Double(text) ?? 0, text)
        case .string(let text):
            return json_object_new_string(text)
        case .array(let items):
            let array = json_object_new_array()
            for item in items {
                json_object_array_add(array, item.makeObject())
            }
            return array
        case .object(let members):
            let object = json_object_new_object()
            for member in members {
                json_object_object_add(object, member.key, member.value.makeObject())
            }
            return object
        }
    }
}
