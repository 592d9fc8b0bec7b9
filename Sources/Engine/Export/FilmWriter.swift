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

    init(_ export: Export, picture: PicturePlan?, audio: AudioEncoder?) throws {
        let isPiped = export.output == CompositionEngine.standardOutput
        name = export.output.outputName
        sequence = export.sequence
        if !isPiped { OutputFile.removeLeftovers(beside: export.output) }
        let file =
            isPiped
            ? nil
            : try OutputFile(
                export.output, replaces: export.settings.replaces, inputs: export.composition.inputs
            )
        self.file = file
        guard export.container != .png || isPiped else {
            muxer = nil
            return
        }
        let destination: Muxer.Destination =
            file.map { $0.isStream ? .stream(path: $0.workingPath) : .file(path: $0.workingPath) }
            ?? .standardOutput
        let tags = [
            "title": export.composition.timeline.title,
            "creation_time": export.composition.recordingDate,
        ]
        muxer = try locating(file: name) {
            try Muxer(
                destination, container: export.container, video: picture?.encoder, audio: audio,
                tags: tags.compactMapValues(\.self), header: picture?.header)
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

    /// Ends the output, and gives it its name.
    func finish() throws {
        try locating(file: name) { try muxer?.finish() }
        try file?.commit()
    }
}
