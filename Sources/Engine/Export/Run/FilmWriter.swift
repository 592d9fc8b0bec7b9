import FoundationEssentials
import HalationCache

/// Takes an export's packets to its output: one file, a file for each frame, a folder or a pipe.
final class FilmWriter {
    private let name: String
    /// Nil for standard output, and for a stream's folder.
    private var file: OutputFile?
    private var folder: OutputFolder?
    private let plan: ExportPlan
    private let muxer: Muxer?
    private let sequence: SequenceName?
    private var imageCount = 0
    private(set) var pictureBytes = 0
    /// A stream's clock starts with its first decoding, this long before the film does.
    private var lead: Time = 0
    /// What a finished folder holds.
    private(set) var rung: Rung?

    init(_ plan: ExportPlan, video: VideoEncoder?, audio: AudioEncoder?) throws {
        let request = plan.request
        let isPiped = request.output == CompositionEngine.standardOutput
        name = request.output.outputName
        sequence = request.sequence
        self.plan = plan
        if request.makesFolders { try OutputFile.makeFolder(of: request.output) }
        if !isPiped, request.settings.tidiesUp {
            OutputFile.removeLeftovers(beside: request.output)
        }
        if let url = request.rungFolder {
            let draft = try OutputFolder(url)
            folder = draft
            muxer = try Self.muxer(
                for: plan, at: .folder(path: draft.workingPath), video: video, audio: audio)
            return
        }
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
        guard plan.request.settings.shard == nil, plan.request.rungFolder == nil else { return }
        let audio = try plan.request.openAudioEncoder()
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
    var canStartOver: Bool { file?.isStream == false || folder != nil }

    func write(_ packet: Packet, to track: Muxer.Track) throws {
        if track == .video { pictureBytes += packet.byteCount }
        if folder != nil { lead = max(lead, 0 - (packet.decodingTime ?? 0)) }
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
        guard let folder, let url = plan.request.rungFolder else { return }
        rung = try Rung(plan, in: url, writtenAt: folder.workingPath, lead: lead)
    }

    /// The size of a finished file.
    func byteCount() throws -> Int {
        try file.map { try InputFile(URL(filePath: $0.workingPath)).byteCount } ?? 0
    }

    func commit() throws {
        try file?.commit()
        try folder?.commit()
    }
}
