import Halation

/// What the user may choose for an export, whatever its preset.
struct ExportOptions: Sendable {
    struct Quality: Choice {
        let name: String
        /// On the scale of x264. Nil leaves each encoder its own default.
        var crf: Double?

        static let allCases = [
            Self(name: "low", crf: 25), Self(name: "standard"), Self(name: "high", crf: 14),
        ]
    }

    private let start: Time
    private let end: Time?
    private let quality: Quality
    /// In LUFS.
    private let loudness: Double?

    init(_ request: Request) throws {
        start = try request.value("start", or: Time(0))
        end = try request.optionalValue("end")
        quality = try Quality(named: request.value("quality", or: "standard"))
        loudness = try request.optionalValue("loudness")
    }

    func settings(for preset: ExportPreset, of film: Composition) -> ExportSettings {
        var settings = ExportSettings()
        (settings.encoding.container, settings.encoding.codec) = (preset.container, preset.codec)
        settings.encoding.crf = preset.container == .mp4 ? quality.crf : nil
        (settings.start, settings.end) = (start, end)
        settings.loudness = film.sound == nil ? nil : loudness
        (settings.replaces, settings.makesFolders) = (true, true)
        return settings
    }
}
