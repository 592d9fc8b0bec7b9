import HalationCore

/// One of the qualities of ProRes or of DNxHR.
struct MasterProfile {
    let name: String
    /// What its encoder calls it, and the pixels that it takes.
    let option: String
    let pixels: String

    private static let all: [VideoCodec: [MasterProfile]] = [
        .prores: ["proxy", "lt", "standard", "hq", "4444"].enumerated().map { number, name in
            MasterProfile(
                name: name, option: "\(number)", pixels: number < 4 ? "yuv422p10le" : "yuv444p10le")
        },
        .dnxhr: zip(
            ["lb", "sq", "hq", "hqx", "444"],
            ["yuv422p", "yuv422p", "yuv422p", "yuv422p10le", "yuv444p10le"]
        )
        .map { MasterProfile(name: $0, option: "dnxhr_\($0)", pixels: $1) },
    ]

    /// Nil for other codecs, and where none is named.
    static func named(_ name: String?, of codec: VideoCodec) throws -> MasterProfile? {
        guard let name, let profiles = all[codec] else { return nil }
        if let profile = profiles.first(where: { $0.name == name.lowercased() }) { return profile }
        throw HalationError(
            .invalidSettings,
            "\(codec) has no profile \(name.quoted). Use \(profiles.map(\.name).listed(with: "or"))."
        )
    }
}
