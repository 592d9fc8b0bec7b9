import FoundationEssentials
import Halation

extension Command {
    static let shaderProbe = Command(
        name: "shader probe", usage: "FILE --pixel X,Y",
        summary: "Print the floats that an effect's input, passes and result have at one pixel.",
        groups: [OptionGroup("Options", .pixel, .shaderInput, .at, .size, .effectsDir), .machine],
        examples: [
            "mine.glsl --pixel 640,360", "mine.glsl:amount=1 --input trip.mov --at 2 --pixel 10,20",
        ]
    ) { arguments, console in
        let place = try arguments.parsed(.pixel, "a column and a row, such as 640,360") { text in
            let numbers = text.split(separator: ",", omittingEmptySubsequences: false).map {
                Int($0.trimmed)
            }
            return numbers.count == 2 && !numbers.contains(nil)
                ? SIMD2(numbers.compactMap(\.self)) : nil
        }
        guard arguments.operands.count == 1, let pixel = place else {
            throw HalationError(
                .usage, "name one effect file and a pixel, as in `mine.glsl --pixel 640,360`")
        }
        let (engine, effect) = (try arguments.engine(), try Effect(parsing: arguments.operands[0]))
        let size = try arguments.resolution()
        let pictures = try await engine.pictures(in: effect)
        let timeline = try await engine.timeline(showing: effect, on: arguments.url(.shaderInput))
        // A transition lasts from 1 to 3 s, and at any other time would not be drawn at all.
        let isTransition = timeline.clips.count > 1
        let time =
            try arguments.time(.at)
            ?? (isTransition ? 2 : 0)
        guard !isTransition || (time >= 1 && time < 3) else {
            throw HalationError(
                .usage, "the transition lasts from 1 to 3 s, so --at must lie there")
        }
        var rows = [["", "red", "green", "blue", "alpha"]]
        for picture in pictures + [nil] {
            let numbers = try await engine.numbers(
                of: picture, in: timeline, size: size, at: time, pixel: pixel)
            rows.append([picture ?? "result"] + numbers.indices.map { "\(numbers[$0])" })
        }
        console.print(Table(rows).text)
    }
}

extension Option {
    fileprivate static let pixel = Option(
        "pixel", value: "X,Y", "The pixel's column and row, from 0 at the top left.")
}

extension CompositionEngine {
    /// The names of the inputs and the passes of a user's shader.
    func pictures(in effect: Effect) async throws -> [String] {
        let trial = try await trial(of: effect)
        guard trial.isOwnShader else {
            throw HalationError(
                .usage, "\(effect.name.quoted) is no shader file, so it cannot be looked into")
        }
        return trial.pictures
    }
}
