import HalationCore
import HalationJSON

// OpenTimelineIO's objects gain keys with each release, so those that are not asked for are let be.
extension JSONReader {
    /// An object's member, unless it is absent or null.
    subscript(key: String) -> JSONReader? {
        guard case .object(let members) = json,
            let member = members.first(where: { $0.key == key }), member.value != .null
        else { return nil }
        return JSONReader(json: member.value, place: place.isEmpty ? key : "\(place).\(key)")
    }

    func required(_ key: String) throws -> JSONReader {
        guard case .object = json else { throw mismatch("an object") }
        guard let member = self[key] else { throw error(.invalidValue, "\"\(key)\" is missing") }
        return member
    }

    /// The kind of object, without its version.
    func schema() throws -> String {
        String(try required("OTIO_SCHEMA").string().prefix { $0 != "." })
    }

    /// Halation's own keys for the object.
    var ownKeys: JSONReader? { self["metadata"]?["halation"] }
}
