import Halation

extension OptionGroup {
    static let film = OptionGroup(
        "The film", .trim, .effect, .transition, .size, .fit, .fps, .color, .inputLut, .effectsDir,
        .baseDir)
    static let encoding = OptionGroup(
        "Encoding", .format, .codec, .encoder, .crf, .bitrate, .preset, .pixelFormat,
        .encoderSetting,
        .audioCodec, .loudness)
    static let machine = OptionGroup(
        "The machine", .device, .decoder, .vaapiDevice, .threads, .memory, .cacheDir, .noCache)
    static let general = OptionGroup("General", .quiet, .verbose, .help)
}

extension Option {
    static let output = Option(
        "output", letter: "o", value: "FILE", "The file to write, or - for standard output.")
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

    static let trim = Option(
        "trim", value: "IN-OUT", repeats: true,
        "Keep this part of the one media input. 10- runs to the end. Repeat it to join several parts."
    )
    static let effect = Option(
        "effect", value: "NAME[:KEY=VALUE,...]", repeats: true,
        "Add an effect to every main clip. NAME may be a .glsl or .cube file. Values look like 2, true, #ff6633 or 0.5/0.5."
    )
    static let transition = Option(
        "transition", value: "NAME[:KEY=VALUE,...]",
        "Put a transition between all main clips. duration is one of the keys.")
    static let size = Option(
        "size", value: "WxH|720p",
        "The output's size. A preset keeps the shape, and sets the shorter side.")
    static let fit = Option("fit", value: Fit.choices, "How clips of another shape fill the frame.")
    static let fps = Option("fps", value: "RATE", "Frames a second. 29.97 means 30000/1001.")
    static let color = Option("color", value: Transfer.choices, "The output's dynamic range.")
    static let inputLut = Option(
        "input-lut", value: "FILE", "A .cube file that takes the sources' camera log to BT.709.")
    static let effectsDir = Option(
        "effects-dir", value: "FOLDER", repeats: true, "Look for effects here too.")
    static let baseDir = Option(
        "base-dir", value: "FOLDER", "Where the paths of a timeline on standard input count from.")

    static let format = Option(
        "format", value: "NAME",
        "The container, where the output's name does not tell: \(Container.allCases.map(\.name).listed(with: "or"))."
    )
    static let codec = Option(
        "codec", value: "NAME",
        "\(VideoCodec.allCases.map(\.name).listed(with: "or")). Default: h264, or vp9 in WebM.")
    static let encoder = Option(
        "encoder", value: "auto|vaapi|software|NAME",
        "auto takes VA-API or NVENC if a trial works, and else software. NAME is any libavcodec encoder."
    )
    static let crf = Option(
        "crf", value: "N", "Constant quality. Lower is better. Default: 18 for x264, or its like.")
    static let bitrate = Option(
        "bitrate", value: "RATE", "Bits a second for the picture, such as 20M.")
    static let preset = Option(
        "preset", value: "NAME", "The encoder's speed. Default: veryfast for x264, or its like.")
    static let pixelFormat = Option(
        "pixel-format", value: "NAME", "As in FFmpeg. Default: yuv420p, or 10 bits for HDR.")
    static let encoderSetting = Option(
        "encoder-option", value: "KEY=VALUE", repeats: true,
        "Any other option of the encoder, as in FFmpeg.")
    static let audioCodec = Option(
        "audio-codec", value: "NAME",
        "\(AudioCodec.allCases.map(\.name).listed(with: "or")). Default: aac, or opus in WebM.")

    static let loudness = Option(
        "loudness", value: "LUFS", "Bring the sound to this loudness, such as -14.")

    static let device = Option(
        "device", value: "auto|vulkan[:N]|cpu",
        "What runs the effects. auto takes the best GPU, and else the CPU.")
    static let decoder = Option(
        "decoder", value: DecoderChoice.choices,
        "What decodes the sources. A clip that VA-API cannot decode goes to software.")
    static let vaapiDevice = Option(
        "vaapi-device", value: "PATH", "The render node for VA-API. Default: each in turn.")
    static let threads = Option(
        "threads", value: "N", "How many cores to use. Default: all that are allowed.")
    static let memory = Option(
        "memory", value: "SIZE",
        "Memory for decoded frames, such as 4G. Default: half of what is allowed.")
    static let cacheDir = Option("cache-dir", value: "FOLDER", "Where to keep compiled shaders.")
    static let noCache = Option("no-cache", "Neither read nor write the cache.")

    static let quiet = Option("quiet", letter: "q", "Print nothing but errors.")
    static let verbose = Option(
        "verbose", letter: "v", "Also print what libav and the drivers say.")
    static let help = Option("help", letter: "h", "Print this help.")
}

extension Choice {
    fileprivate static var choices: String { allCases.map(\.name).joined(separator: "|") }
}
