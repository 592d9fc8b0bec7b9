import HalationCore
import HalationEffects

// Buffers that one plan keeps and a later one is given.
extension PlanBuilder {
    private static let clear = Result { try Texels(size: Size(.one), isFloat: false) }

    /// A builder for a plan that only keeps buffers. Its frame is a few pixels that nothing reads.
    package init(keepingIn color: ColorPipeline, sourceCount: Int) {
        let format = FrameFormat(size: Size(width: 8, height: 2), pixels: .rgba, color: .still)
        self.init(format: format, color: color, sourceCount: sourceCount)
    }

    /// Ends the plan, which keeps a picture as the input of an effect.
    package consuming func finish(
        keeping picture: Picture, for file: EffectFile
    ) throws -> FramePlan {
        let input = file.wantsLinear ? try step("to-linear", on: picture) : picture
        return try finish(keeping: [buffer(of: input)])
    }

    /// Ends the plan, which keeps the passes with feedback of the file that was last applied.
    package consuming func finish(keepingFeedbackOf file: EffectFile) throws -> FramePlan {
        try finish(keeping: file.feedbackNames.compactMap { feedback[$0] })
    }

    private func finish(keeping buffers: [Int]) throws -> FramePlan {
        let blank = try picture(of: .transparent, size: format.size, bounds: Rectangle(format.size))
        return FramePlan(
            passes: passes + [Pass(drawing: blank, size: format.size, premultiplies: false)],
            format: format, images: images, kept: buffers)
    }

    /// The picture that was kept as the input of an effect.
    package mutating func picture(
        of input: FrameHistory.Input, for file: EffectFile
    ) throws -> Picture {
        let size = input.buffer.size
        var picture = try picture(of: given(input, bounds: Rectangle(size)), size: size)
        picture.isOpaque = input.isOpaque
        return try file.wantsLinear ? step("from-linear", on: picture) : picture
    }

    /// Lets an effect's code read its neighbouring frames, and what the frame before has left.
    mutating func giveHistory(to run: inout EffectRun) throws {
        for (offset, input) in (run.use.history?.inputs ?? [:]).sorted(by: { $0.key < $1.key }) {
            let name = offset == 0 ? run.file.inputs.first : EffectFile.name(ofFrame: offset)
            try offer(given(input, bounds: run.model.bounds), as: name ?? "", in: &run)
        }
        for pass in run.file.passes where pass.recurs {
            // Other hosts' code reads a buffer under one name, before it is filled and after.
            let name = run.file.isAdapted ? pass.name : EffectPass.previousName(of: pass.name)
            run.textures[name] = try given(run.use.history?.previous[pass.name], for: pass, in: run)
        }
    }

    /// What a pass has left, or else a clear picture of its size.
    mutating func given(
        _ buffer: (any PassBuffer)?, for pass: EffectPass, in run: EffectRun
    ) throws -> Picture.Input {
        let (size, bounds) = try run.shape(of: pass)
        guard let buffer else { return given(try Self.clear.get(), bounds: bounds) }
        // A parameter may have changed its size since.
        return given(
            buffer, bounds: buffer.size == size ? bounds : nil, alpha: run.file.alpha(of: pass))
    }

    private mutating func given(_ input: FrameHistory.Input, bounds: Rectangle) -> Picture.Input {
        given(input.buffer, bounds: bounds, alpha: input.isOpaque ? .opaque : .weight)
    }

    mutating func given(
        _ buffer: any PassBuffer, bounds: Rectangle? = nil, alpha: Program.Alpha = .data
    ) -> Picture.Input {
        let pass = Pass(
            size: buffer.size, work: .given(GivenBuffer(buffer: buffer)), values: [.zero])
        return .texture(
            buffer: passes.indexAppendingIfAbsent(pass), size: buffer.size,
            bounds: bounds ?? Rectangle(buffer.size), alpha: alpha)
    }
}

extension EffectFile {
    /// The passes that a frame leaves for the next, in the order in which a plan keeps them.
    package var feedbackNames: [String] { passes.filter { $0.memory != nil }.map(\.name) }
}
