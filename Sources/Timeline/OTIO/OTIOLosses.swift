import HalationCore

/// What could not be carried over. An editor may put the same effect on every clip, so each kind
/// of loss makes one warning, at the first place where it happens.
struct OTIOLosses {
    private var entries: [(warning: HalationError, names: [String])] = []

    /// How many names a warning lists.
    private static let nameLimit = 20

    /// Notes a loss. `name` tells what is lost this time, and is listed after `message`.
    mutating func add(_ code: HalationError.Code, _ message: String, name: String, place: String) {
        let index = entries.firstIndex { $0.warning.message == message } ?? entries.count
        if index == entries.count {
            entries.append((HalationError(code, message, place: place), []))
        }
        let name = name.isEmpty ? place : name
        if entries[index].names.count <= Self.nameLimit, !entries[index].names.contains(name) {
            entries[index].names.append(name)
        }
    }

    var warnings: [HalationError] {
        entries.map { warning, names in
            var warning = warning
            let listed = names.prefix(Self.nameLimit).map(\.quoted)
            let more = names.count > listed.count ? ["others"] : []
            warning.message += ": " + (listed + more).listed(with: "and")
            return warning
        }
    }
}
