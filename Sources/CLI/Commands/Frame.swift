import FoundationEssentials
import Halation

extension Command {
    static let frame = Command(
        name: "frame", usage: "INPUT... --at TIME -o STILL.png",
        summary: "Render one frame of a film as a PNG.",
        groups: [OptionGroup("Output", .output, .at, .force, .strict), .film, .machine],
        examples: [
            "film.json --at 1:02.5 -o still.png",
            "photo.jpg --effect sepia --size 720p -o sepia.png",
        ]
    ) { arguments, console in
        let (engine, output) = (try arguments.engine(), try arguments.outputFile())
        let time =
            try arguments.parsed(.at, "a time, such as 2.5 or 1:02.5", TypedTime.init)
            ?? .seconds(0)
        try Still.checkName(output)
        let composition = try await arguments.composition(on: engine)
        let still = try await engine.frame(of: composition, at: composition.resolve(time))
        try console.warn(composition.warnings + still.warnings, isStrict: arguments.has(.strict))
        if output == CompositionEngine.standardOutput {
            try console.write(still.png())
        } else {
            try still.write(to: output, replacing: arguments.has(.force))
        }
    }
}

extension Still {
    static func checkName(_ url: URL) throws {
        guard ["png", ""].contains(url.pathExtension.lowercased()) else {
            throw HalationError(
                .invalidSettings, "a still is a PNG, so its name must end in .png",
                file: url.displayPath)
        }
    }
}
