import FoundationEssentials
import Halation

extension Arguments {
    func engine() throws -> CompositionEngine { CompositionEngine(try engineSettings()) }

    func engineSettings() throws -> EngineSettings {
        var settings = EngineSettings()
        settings.device =
            try parsed(.device, "auto, vulkan, vulkan:N or cpu", DeviceChoice.init)
            ?? settings.device
        settings.decoder = try choice(.decoder) ?? settings.decoder
        // Hardware decoders conceal damaged frames without reporting them.
        if has(.strict) { settings.decoder = .software }
        settings.checkCommand = URL(filePath: "/proc/self/exe")
        settings.vaapiDevice = url(.vaapiDevice)
        settings.effectFolders = try all(.effectsDir) { path in
            guard URL(typed: path).exists else {
                throw HalationError(.unreadableFile, "there is no folder \(path.quoted)")
            }
            return URL(typed: path)
        }
        settings.cacheFolder = has(.noCache) ? nil : url(.cacheDir) ?? settings.cacheFolder
        settings.cacheSize = try parsed(.cacheSize, "a size, such as 50G") {
            Int(quantity: $0, base: 1_024)
        }
        settings.threads = try count(.threads, atMost: 1_024) ?? settings.threads
        settings.memory =
            try parsed(.memory, "a size, such as 4G") { Int(quantity: $0, base: 1_024) }
            ?? settings.memory
        return settings
    }

    func exportSettings() throws -> ExportSettings {
        var settings = ExportSettings()
        settings.encoding = try encodingSettings()
        // Only a film can resolve it, but its syntax is checked before one is built.
        _ = try value(.range, TimeSpan.init)
        settings.maxSize = try parsed(.maxSize, "a size, such as 25M") {
            Int(quantity: $0, base: $0.lowercased().contains("i") ? 1_024 : 1_000)
        }
        settings.loudness = try parsed(.loudness, "a loudness in LUFS, such as -14", Double.init)
        settings.replaces = has(.force)
        settings.isStrict = has(.strict)
        settings.isSmart = has(.smart)
        settings.jobs = try count(.jobs, atMost: 256)
        settings.shard = try parsed(.shard, "K/N with K from 1 to N, such as 1/8") { text in
            let numbers = text.split(separator: "/", omittingEmptySubsequences: false)
                .map { Int($0.trimmed) ?? 0 }
            return numbers.count == 2 ? Shard(numbers[0], of: numbers[1]) : nil
        }
        return settings
    }

    /// The same, with the part of a film that `--range` names.
    func exportSettings(for film: Composition) throws -> ExportSettings {
        var settings = try exportSettings()
        if let range = try value(.range, TimeSpan.init) {
            (settings.start, settings.end) = try locating(place: Option.range.flag) {
                (try film.resolve(range.start), try range.end.map(film.resolve))
            }
        }
        return settings
    }

    /// How many tasks `--slurm` asks for.
    func taskCount() throws -> Int? {
        guard !has(.slurm) || !has(.shard) else {
            throw HalationError(.usage, "--slurm runs the shards itself. Leave out --shard.")
        }
        guard has(.slurm) || !has(.sbatchArgument) else {
            throw HalationError(.usage, "--sbatch-option needs --slurm")
        }
        return try count(.slurm, atMost: Shard.countLimit)
    }

    private func encodingSettings() throws -> EncodingSettings {
        var settings = EncodingSettings()
        settings.container = try value(.format) {
            try Container(extension: $0) ?? Container(named: $0)
        }
        settings.codec = try choice(.codec)
        settings.encoder = self[.encoder].map(EncoderChoice.init) ?? settings.encoder
        settings.audioCodec = try choice(.audioCodec)
        settings.crf = try parsed(.crf, "a number from 0 to 255") {
            Double($0).flatMap { (0...255).contains($0) ? $0 : nil }
        }
        settings.bitrate = try parsed(.bitrate, "a bit rate, such as 20M or 800k") {
            Int(quantity: $0, base: 1_000).flatMap { $0 >= 1_000 ? $0 : nil }
        }
        settings.audioBitrate = try parsed(.audioBitrate, "a bit rate, such as 96k") {
            Int(quantity: $0, base: 1_000)
        }
        settings.keyframeInterval = try parsed(.keyframes, "a time, such as 2", Time.init)
        settings.profile = self[.profile]
        settings.preset = self[.preset]
        settings.pixelFormat = self[.pixelFormat]
        let options = try all(.encoderSetting) { text in
            let sides = text.split(separator: "=", maxSplits: 1).map(String.init)
            return try (sides.count == 2 ? (sides[0], sides[1]) : nil).orThrow(
                expected: "KEY=VALUE", found: text)
        }
        settings.encoderOptions = Dictionary(options) { $1 }
        return settings
    }

    /// The file that `--output` names.
    func outputFile() throws -> URL {
        guard let path = self[.output] else {
            throw HalationError(.usage, "name the output, as in -o film.mp4")
        }
        guard path != "-" else { return CompositionEngine.standardOutput }
        return URL(typed: path)
    }
}
