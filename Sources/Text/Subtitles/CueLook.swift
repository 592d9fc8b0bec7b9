import HalationCore

/// How some words of a cue differ from the clip's style.
struct CueLook: Equatable {
    /// The argument of each ASS command that they need, by its name.
    private(set) var arguments: [String: String] = [:]

    init(_ arguments: [String: String] = [:]) {
        self.arguments = arguments
    }

    /// Letters on a background get an outline of its colour, which keeps them as easy to read.
    init(color: Color?, background: Color? = nil) {
        for (name, color) in [("1c", color), ("3c", background)] {
            guard let color, color.alpha > 0 else { continue }
            arguments[name] = Markup.argument(forRGB: color.libass >> 8)
        }
    }

    /// Where both have a say, the second wins.
    static func + (outer: CueLook, inner: CueLook) -> CueLook {
        CueLook(outer.arguments.merging(inner.arguments) { $1 })
    }

    /// The commands that lead here from another look. One with no argument restores the style's.
    func commands(from other: CueLook) -> [Command] {
        Set(arguments.keys).union(other.arguments.keys).sorted()
            .filter { arguments[$0] != other.arguments[$0] }
            .map { Command(name: $0, argument: arguments[$0] ?? "") }
    }
}
