extension JSON {
    private var members: [Member] {
        if case .object(let members) = self { members } else { [] }
    }

    /// The members of two objects.
    package static func + (left: JSON, right: JSON) -> JSON {
        .object(left.members + right.members)
    }

    package subscript(key: String) -> JSON? { members.first { $0.key == key }?.value }
}
