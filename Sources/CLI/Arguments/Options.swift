import Halation

extension OptionGroup {
    static let encoding = OptionGroup(
        "Encoding", .format, .codec, .encoder, .profile, .crf, .bitrate, .maxSize, .preset,
        .keyframes, .pixelFormat, .encoderSetting, .audioCodec, .audioBitrate, .loudness)
    static let machine = OptionGroup(
        "The machine", .device, .decoder, .vaapiDevice, .threads, .memory, .cacheDir, .cacheSize,
        .noCache)
    static let segments = OptionGroup("Segments", .smart, .jobs, .shard, .slurm, .sbatchArgument)
    static let batches = OptionGroup("Batches", .data, .dataEncoding, .each)
    static let general = OptionGroup("General", .quiet, .verbose, .help)
}

extension Option {
    static let output = Option(
        "output", letter: "o", value: "FILE", "The file to write, or - for standard output.")
    static let ladder = Option(
        "ladder", value: "SIZE[:RATE],...", "The sizes of an HLS stream, such as 1080p,720p:3M.")
    static let data = Option(
        "data", value: "FILE",
        "Make a film for each row of a CSV, JSON or JSON Lines file. {{column}} in the timeline "
            + "and in -o takes the row's value.")
    static let dataEncoding = Option(
        "data-encoding", value: "NAME", "That file's code page, such as windows-1252.")
    static let each = Option(
        "each", "Make a film for each input, or each file of a folder. {{name}} in -o is its name.")
    static let force = Option(
        "force", letter: "y", "Replace the output if it exists. An input is never replaced.")
    static let range = Option(
        "range", value: "FROM-TO", "Export only this part of the finished film.")
    static let at = Option("at", value: "TIME", "The moment of the film to show. Default: 0.")
    static let report = Option(
        "report", value: "FILE", "Write what happened as JSON, also after a failure.")
    static let dryRun = Option("dry-run", "Check everything and print the plan, but write nothing.")
    static let printTimeline = Option(
        "print-timeline", "Print the timeline that these arguments mean.")
    static let progress = Option(
        "progress", value: "bar|json|none",
        "How to show progress. Default: a bar, or a line now and then in a log.")
    static let strict = Option("strict", "Treat a warning about the input as an error.")
    static let json = Option("json", "Print JSON.")

    static let format = Option(
        "format", value: "NAME",
        "The container, where the output's name does not tell: "
            + "\(Container.allCases.map(\.name).listed(with: "or"))."
    )
    static let codec = Option(
        "codec", value: "NAME",
        "\(VideoCodec.allCases.map(\.name).listed(with: "or")). Default: h264, "
            + "or hevc for HDR, vp9 in WebM and dnxhr in MXF.")
    static let encoder = Option(
        "encoder", value: "auto|vaapi|software|NAME",
        "auto takes VA-API or NVENC if a trial works, and else software. NAME is any "
            + "libavcodec encoder."
    )
    static let crf = Option(
        "crf", value: "N",
        "Constant quality. Lower is better. Default: 18 for x264, or its equivalent.")
    static let bitrate = Option(
        "bitrate", value: "RATE", "The video bit rate, such as 20M.")
    static let profile = Option(
        "profile", value: "NAME",
        "ProRes: proxy, lt, standard, hq or 4444. DNxHR: lb, sq, hq, hqx or 444.")
    static let maxSize = Option(
        "max-size", value: "SIZE",
        "Fill nearly all of this size, such as 25M, and no more. M is a million bytes.")
    static let audioBitrate = Option(
        "audio-bitrate", value: "RATE", "The bit rate of AAC or Opus, such as 96k.")
    static let keyframes = Option(
        "keyframes", value: "SECONDS", "Put keyframes this far apart, and nowhere else.")
    static let preset = Option(
        "preset", value: "NAME",
        "The encoder's speed preset. Default: veryfast for x264, or its equivalent.")
    static let pixelFormat = Option(
        "pixel-format", value: "NAME", "As in FFmpeg. Default: yuv420p, or 10 bits for HDR.")
    static let encoderSetting = Option(
        "encoder-option", value: "KEY=VALUE", repeats: true,
        "Any other option of the encoder, as in FFmpeg.")
    static let audioCodec = Option(
        "audio-codec", value: "NAME",
        "\(AudioCodec.allCases.map(\.name).listed(with: "or")). Default: aac, opus in WebM, "
            + "or pcm24 beside ProRes and DNxHR.")

    static let loudness = Option(
        "loudness", value: "LUFS", "Normalise the sound to this loudness, such as -14.")

    static let device = Option(
        "device", value: "auto|vulkan[:N]|cpu",
        "What runs the effects. auto takes the best GPU, and else the CPU.")
    static let decoder = Option(
        "decoder", value: DecoderChoice.choices,
        "What decodes the sources. A clip that hardware cannot decode goes to software.")
    static let vaapiDevice = Option(
        "vaapi-device", value: "PATH", "The render node for VA-API. Default: each in turn.")
    static let check = Option("check", "Test every device and hardware path against software.")
    static let threads = Option(
        "threads", value: "N", "How many cores to use. Default: all that are allowed.")
    static let memory = Option(
        "memory", value: "SIZE",
        "Memory for decoded frames, such as 4G. Default: half of what is allowed.")
    static let cacheDir = Option(
        "cache-dir", value: "FOLDER", "Where to keep finished segments and compiled shaders.")
    static let cacheSize = Option(
        "cache-size", value: "SIZE",
        "How much the cache may hold. Default: 10G, or a tenth of the free space if that is less.")
    static let noCache = Option("no-cache", "Neither read nor write the cache.")

    static let smart = Option(
        "smart", "Copy untouched H.264 and HEVC as it is, and encode only around the cuts.")
    static let jobs = Option(
        "jobs", value: "N",
        "How many segments to encode at once. Default: as many as keep the machine full.")
    static let shard = Option(
        "shard", value: "K/N",
        "Render only shard K of N into the cache. The same command without this joins the shards.")
    static let slurm = Option(
        "slurm", value: "N", "Render N shards as a Slurm job array, wait for them and join them.")
    static let sbatchArgument = Option(
        "sbatch-option", value: "OPTION", repeats: true,
        "Hand an option to sbatch, such as partition=gpu or cpus-per-task=16.")

    static let quiet = Option("quiet", letter: "q", "Print nothing but errors.")
    static let verbose = Option(
        "verbose", letter: "v", "Also print what libav and the drivers say.")
    static let help = Option("help", letter: "h", "Print this help.")
}

extension Choice {
    static var choices: String { allCases.map(\.name).joined(separator: "|") }
}
