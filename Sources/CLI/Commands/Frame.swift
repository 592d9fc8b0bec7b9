import FoundationEssentials
import Halation

extension Command {
    static let frame = Command(
        name: "frame", usage: "INPUT... --at TIME -o STILL",
        summary: "Render one frame of a film as a PNG, JPEG, WebP or OpenEXR file.",
        groups: [
            OptionGroup("Output", .output, .stillFormat, .at, .force, .strict), .film, .machine,
        ],
        examples: [
            "film.json --at 1:02.5 -o still.png",
            "photo.jpg --effect sepia --size 720p -o sepia.png",
        ]
    ) { arguments, console in
        let (engine, output) = (try arguments.engine(), try arguments.outputFile())
        let time =
            try arguments.parsed(.at, "a time, such as 2.5 or 1:02.5", TypedTime.init)
            ?? .seconds(0)
        let format = try arguments.choice(.stillFormat) ?? Still.format(of: output)
        if !output.pathExtension.isEmpty, let named = Still.Format(of: output),
            named != (format == .deepPNG ? .png : format)
        {
            throw HalationError(
                .invalidSettings, "its name says \(named.name), but --format says \(format.name)",
                file: output.displayPath)
        }
        let composition = try await arguments.composition(on: engine)
        let still = try await engine.frame(of: composition, at: composition.resolve(time))
        try console.warn(composition.warnings + still.warnings, isStrict: arguments.has(.strict))
        if output == CompositionEngine.standardOutput {
            try console.write(still.bytes(in: format))
        } else {
            try still.write(to: output, in: format, replacing: arguments.has(.force))
        }
    }
}

extension Option {
    fileprivate static let stillFormat = Option(
        "format", value: Still.Format.choices,
        "The kind of file, where its name does not tell. png16 and exr keep HDR.")
}

extension Still {
    static func format(of url: URL) throws -> Format {
        guard let format = Format(of: url) else {
            throw HalationError(
                .invalidSettings, "a still's name must end in .png, .jpg, .webp or .exr",
                file: url.displayPath)
        }
        return format
    }
}
