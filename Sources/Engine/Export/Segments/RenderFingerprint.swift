import FoundationEssentials
import HalationCache
import HalationText

/// What really makes a film's segments on one machine. The first shard records its own, so that
/// the others can follow it, and so that a machine without them can still join the segments.
struct RenderFingerprint: Hashable, Sendable, Codable {
    private var version = 1
    private let deviceKind: String
    private let deviceName: String
    private let encoderKind: String
    private let encoderName: String
    private let encoderDriver: String?
    private let decodesInSoftware: Bool
    let header: StreamHeader
    /// All that counts in a key, each as a message would name it.
    private let renderer: String
    private let encoder: String
    private let decoder: String
    private let build: String
    private let fonts: String

    static let build = Digest.program.map { "build \($0) with \(VideoEncoder.libraryVersion)" }

    private static let fonts =
        "the fonts \(Digest(list: SystemFonts.states)) with \(SystemFonts.versions)"

    init(_ encoder: VideoEncoder, resources: EngineResources, hasText: Bool) throws {
        let device = try resources.renderer().device
        (deviceKind, deviceName) = (device.kind.name, device.name)
        let description = encoder.description
        (encoderKind, encoderName) = (description.kind.name, description.name)
        encoderDriver = description.driver
        header = encoder.header
        renderer = Self.identity(of: device)
        self.encoder = encoder.identity
        let decoding = resources.decoding
        (decoder, decodesInSoftware) = ("decoding in \(decoding.identity)", !decoding.usesHardware)
        build = try Self.build.get()
        fonts = hasText ? Self.fonts : ""
    }

    /// The instruction sets of the CPU renderer count as one, since a cluster's nodes differ.
    private static func identity(of device: DeviceDescription) -> String {
        device.kind == .cpu ? "the CPU renderer" : device.driver
    }

    var device: DeviceDescription {
        DeviceDescription(kind: (try? .init(named: deviceKind)) ?? .vulkan, name: deviceName)
    }

    var encoderDescription: EncoderDescription {
        EncoderDescription(
            kind: (try? .init(named: encoderKind)) ?? .other, name: encoderName, node: nil,
            driver: encoderDriver)
    }

    func renders(on device: DeviceDescription) -> Bool { renderer == Self.identity(of: device) }

    /// The hash of all but the fonts, which count only where there is text.
    var digest: Digest {
        Digest(renderer, encoder, decoder, build, "\(header.bytes) \(header.delay)")
    }

    func name(of key: SegmentKey, settings: Digest) -> Digest {
        Digest(list: [key.picture, settings, key.hasText ? fonts : ""])
    }

    /// The first thing in which another differs from this one.
    func difference(from other: RenderFingerprint) -> (own: String, others: String)? {
        let parts = [\Self.renderer, \.encoder, \.decoder, \.build, \.fonts]
        let texts = parts.map { (self[keyPath: $0], other[keyPath: $0]) }
        return texts.first { $0 != $1 }
            ?? (header == other.header ? nil : (encoder, "another version of it"))
    }

    /// Settings in which `auto` has become what it chose here, as far as a setting can say that.
    func narrowing(_ engine: inout EngineSettings, _ encoder: inout EncoderChoice) {
        if engine.device == .auto, device.kind == .cpu { engine.device = .cpu }
        if engine.decoder == .auto, decodesInSoftware { engine.decoder = .software }
        if encoder == .auto { encoder = EncoderChoice(encoderName) }
    }

    /// Whether an export with these settings may take segments that were made this way.
    func satisfies(_ engine: EngineSettings, _ encoding: EncodingSettings) -> Bool {
        [.auto, EncoderChoice(encoderKind), EncoderChoice(encoderName)].contains(encoding.encoder)
            && [DeviceChoice.Kind.auto.rawValue, deviceKind].contains(engine.device.kind.rawValue)
            && (engine.decoder == .auto || (engine.decoder == .software) == decodesInSoftware)
            && build == (try? Self.build.get())
    }
}

extension FileStore.Hold {
    private var record: URL { folder.appending(path: "fingerprint.json") }

    /// What the film's first shard used, if there has been one.
    var fingerprint: RenderFingerprint? {
        try? JSONDecoder().decode(RenderFingerprint.self, from: Data(contentsOf: record))
    }

    /// Records a fingerprint unless another shard was first, and returns the one that stands.
    func agree(on own: RenderFingerprint) throws -> RenderFingerprint {
        try open()
        do {
            let file = try OutputFile(record, replaces: record.exists && fingerprint == nil)
            try file.write(Array(JSONEncoder().encode(own)))
            try file.commit()
        } catch let error as HalationError where error.code == .outputExists {
            return fingerprint ?? own
        }
        return own
    }
}
