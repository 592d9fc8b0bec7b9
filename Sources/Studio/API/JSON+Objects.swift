import Halation

extension JSON {
    private var members: [Member] {
        if case .object(let members) = self { members } else { [] }
    }

    /// The members of two objects.
    static func + (left: JSON, right: JSON) -> JSON { .object(left.members + right.members) }

    subscript(key: String) -> JSON? { members.first { $0.key == key }?.value }
}
