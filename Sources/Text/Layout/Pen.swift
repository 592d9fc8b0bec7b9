/// The style and the commands that are in force at some point of an event.
struct Pen {
    private let styles: [Script.Style]
    /// The number of the event's own style.
    let base: Int
    private var style: Script.Style
    /// The latest command of each name that changes the metrics.
    private var metrics: [Command] = []
    /// The commands that the colours depend on, in order.
    private var colors: [Command] = []
    /// The height of a line.
    private(set) var size: Double
    /// How far letters are turned, anticlockwise.
    private(set) var degrees: Double

    /// At the start of an event in one of these styles.
    init(style base: Int, among styles: [Script.Style]) {
        (self.styles, self.base, style) = (styles, base, styles[base])
        (size, degrees) = (style.values.FontSize, style.values.Angle)
    }

    /// The factors on the letters' width and height.
    var scale: SIMD2<Double> {
        let percents = ["fscx", "fscy"].map { name in metrics.last { $0.name == name }?.number }
        return SIMD2(
            percents[0].map { $0 / 100 } ?? style.values.ScaleX,
            percents[1].map { $0 / 100 } ?? style.values.ScaleY)
    }

    /// The commands that make letters as large as they are here, from the start of an event.
    var metricCommands: String { "\\r\(style.name)" + metrics.text }

    /// The commands that bring the colours back to what they are here.
    var colorCommands: String { "\\1c\\2c" + colors.text }

    mutating func follow(_ piece: Markup.Piece) {
        for command in piece.commands.map(Command.all) ?? [] {
            follow(command)
        }
    }

    private mutating func follow(_ command: Command) {
        switch command.name {
        case "r":
            style = styles.last { $0.name == command.argument } ?? styles[base]
            (metrics, colors) = ([], [])
            (size, degrees) = (style.values.FontSize, style.values.Angle)
        case "fs":
            // A signed size counts in tenths of the present one.
            let isRelative = command.argument.hasPrefix("+") || command.argument.hasPrefix("-")
            let asked = command.number.map { isRelative ? size * (1 + $0 / 10) : $0 } ?? 0
            size = asked > 0 ? asked : style.values.FontSize
            remember(Command(name: "fs", argument: "\(size)"))
        case "frz":
            degrees = command.number ?? style.values.Angle
        case _ where command.changesMetrics:
            remember(command)
        default:
            guard let change = command.colorPart else { return }
            if change.name != "t" { colors.removeAll { $0.name == change.name } }
            colors.append(change)
        }
    }

    private mutating func remember(_ command: Command) {
        metrics = metrics.filter { $0.name != command.name } + [command]
    }
}
