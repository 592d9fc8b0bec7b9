/// One of a set of named options. Sets grow between releases, so they are structs with static
/// members: a `switch` in a client's code cannot break when one is added. Only Halation's own types
/// are meant to conform.
public protocol Choice: Hashable, Sendable, CaseIterable, CustomStringConvertible {
    /// The word for this option in timelines and on the command line.
    var name: String { get }
}

extension Choice {
    /// The option's `name`.
    public var description: String { name }

    /// The option with this name, in any letter case. An unknown name throws `invalidValue`.
    public init(named name: String) throws(HalationError) {
        try self.init(named: name, among: Array(Self.allCases))
    }

    package init(named name: String, among choices: [Self]) throws(HalationError) {
        let wanted = name.trimmed.lowercased()
        guard let choice = choices.first(where: { $0.name.lowercased() == wanted }) else {
            let hint = name.suggestion(among: choices.map(\.name))
            throw HalationError(.invalidValue, "\(name.quoted) is not one of the choices.\(hint)")
        }
        self = choice
    }
}
