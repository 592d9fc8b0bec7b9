import FoundationEssentials
import HalationCache

/// Takes an export's packets to its output: one file, a file for each frame, or a pipe.
final class FilmWriter {
    private let name: String
    /// Nil for standard output.
    private let file: OutputFile?
    private let muxer: Muxer?
    private let sequence: SequenceName?
    private var imageCount = 0

    init(_ plan: ExportPlan, video: VideoEncoder?, audio: AudioEncoder?) throws {
        let request = plan.request
        let isPiped = request.output == CompositionEngine.standardOutput
        name = request.output.outputName
        sequence = request.sequence
        if !isPiped { OutputFile.removeLeftovers(beside: request.output) }
        file =
            try isPiped
            ? nil
            : OutputFile(
                request.output, replaces: request.settings.replaces,
                inputs: request.composition.inputs)
        let destination: Muxer.Destination =
            file.map { $0.isStream ? .stream(path: $0.workingPath) : .file(path: $0.workingPath) }
            ?? .standardOutput
        muxer =
            try request.container == .png && !isPiped
            ? nil : Self.muxer(for: plan, at: destination, video: video, audio: audio)
    }

    /// Throws if the container would refuse the plan's streams. It writes nothing.
    static func rehearse(_ plan: ExportPlan, encoder: VideoEncoder?) throws {
        guard plan.request.settings.shard == nil else { return }
        let audio = try plan.request.audio.map {
            try AudioEncoder($0, container: plan.request.container)
        }
        _ = try muxer(for: plan, at: .stream(path: "/dev/null"), video: encoder, audio: audio)
    }

    private static func muxer(
        for plan: ExportPlan, at destination: Muxer.Destination, video: VideoEncoder?,
        audio: AudioEncoder?
    ) throws -> Muxer {
        try locating(file: plan.request.output.outputName) {
            try Muxer(
                destination, container: plan.request.container, video: video, audio: audio,
                extras: plan.extras, header: plan.picture?.header)
        }
    }

    /// Whether what has been written can be taken back, as it cannot from a pipe.
    var canStartOver: Bool { file?.isStream == false }

    func write(_ packet: Packet, to track: Muxer.Track) throws {
        if let muxer {
            try locating(file: name) { try muxer.write(packet, to: track) }
        } else if let sequence {
            imageCount += 1
            try file?.add(packet.bytes, as: sequence[imageCount])
        } else {
            try file?.write(packet.bytes)
        }
    }

    /// Ends the output, which has yet to get its name.
    func finish() throws {
        try locating(file: name) { try muxer?.finish() }
    }

    /// The size of a finished file.
    func byteCount() throws -> Int {
        try file.map { try InputFile(URL(filePath: $0.workingPath)).byteCount } ?? 0
    }

    func commit() throws {
        try file?.commit()
    }
}
