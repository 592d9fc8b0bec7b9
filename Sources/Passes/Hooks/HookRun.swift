import HalationCore
import HalationEffects

/// One picture on its way through the files for mpv that hook it.
struct HookRun {
    /// A stage's picture, or one that a hook has saved.
    struct Plane {
        /// Its four numbers, with no weighing by the last.
        var picture: Picture
        /// The part of its pixels that the whole frame takes. Offsets and chroma's siting move it.
        var area: Rectangle
        /// Set once it is in a buffer.
        var texture: Picture.Input?
        var isHooked = false
    }

    let uses: [(use: EffectUse, clock: EffectClock)]
    /// The sizes of the whole frame before and after it is scaled.
    let inputSize: Size
    let outputSize: Size
    var planes: [String: Plane] = [:]

    /// Whether any of its files has a hook at one of some stages.
    func hooks(_ stages: Hook.Stage...) -> Bool {
        uses.contains { $0.use.definition.file.hooks.contains { stages.contains($0.stage) } }
    }

    /// The value of a word of a formula, such as `LUMA.w` or a parameter's name.
    func value(of word: String, at stage: Hook.Stage, for use: EffectUse) -> Double? {
        let parts = word.split(separator: ".").map(String.init)
        guard parts.count == 2 else { return use.numbers[word] }
        let size =
            ["OUTPUT": outputSize, "NATIVE_CROPPED": inputSize][parts[0]]
            ?? planes[Hook.name(of: parts[0], at: stage)]?.picture.size
        return ["w": 0, "width": 0, "h": 1, "height": 1][parts[1]].flatMap { size?.vector[$0] }
    }
}
