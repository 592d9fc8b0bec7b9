import CHalationLibav
import FoundationEssentials
import HalationCore

/// One of libav's demuxers, with what it must be told to read a file.
struct InputFormat {
    private(set) var handle: UnsafePointer<AVInputFormat>
    private(set) var options: [String: String] = [:]
    /// The codec of a picture that has no signature.
    private(set) var codec = AV_CODEC_ID_NONE

    /// The containers that hold all their media themselves. Playlists and the like open other
    /// files, and so are not among them.
    private static let containers: Set<String> = [
        "aac", "ac3", "aiff", "amr", "ape", "apng", "asf", "au", "av1", "avi", "caf", "dnxhd",
        "dts", "dv", "eac3", "flac", "flv", "gif", "h263", "h264", "hevc", "ivf", "loas", "m4v",
        "matroska", "mjpeg", "mov", "mp3", "mpeg", "mpegts", "mpegvideo", "mpjpeg", "mxf", "nut",
        "obu", "ogg", "rm", "truehd", "vc1", "w64", "wav", "wtv", "wv", "yuv4mpegpipe",
    ]
    /// The score of a guess from a file's name. An extension that its contents belie scores 1.
    private static let namesScore: Int32 = 50

    init(_ handle: UnsafePointer<AVInputFormat>) {
        self.handle = handle
    }

    /// The format that a file's contents tell, or where they leave a doubt, its name.
    init(of input: FileInput) throws {
        let file = try input.file()
        guard file.byteCount > 0 else { throw HalationError(.unsupportedMedia, "it is empty") }
        // Only the extension is passed on, so that libav can read nothing else into the name.
        let hint = "file." + file.url.pathExtension.filter { $0.isLetter || $0.isNumber }
        var guess = try Self.guess(input, named: "")
        if guess.score < Self.namesScore, case let hinted = try Self.guess(input, named: hint),
            hinted.score >= Self.namesScore
        {
            guess = hinted
        }
        guard let format = guess.format, format.isReadable else {
            throw HalationError(
                .unsupportedMedia, Self.refusal(of: file, guess: guess.format?.name))
        }
        self = format
        if name == "jpeg_pipe", PhotoFormat(of: file) == nil {
            handle = try allocated(av_find_input_format("mjpeg"))
        } else if name == "image2" {
            handle = try allocated(av_find_input_format("image2pipe"))
            let images = av_guess_format("image2", nil, nil)
            codec = av_guess_codec(images, nil, hint, nil, AVMEDIA_TYPE_VIDEO)
            options["frame_size"] = "\(min(file.byteCount, 1 << 30))"
        }
        if name == "wav", file.byteCount > UInt32.max,
            try input.firstLine(limit: 4) == "RIFF"
        {
            // Its lengths have 32 bits, and have overflowed.
            options["ignore_length"] = "1"
        }
    }

    var name: String { String(String(cString: handle.pointee.name).prefix { $0 != "," }) }

    /// libav would let an SVG open other files.
    private var isReadable: Bool {
        Self.containers.contains(name) || name == "image2"
            || (name.hasSuffix("_pipe") && name != "svg_pipe")
    }

    private static func guess(
        _ input: FileInput, named name: String
    ) throws -> (format: InputFormat?, score: Int32) {
        // libav trusts a WAV's signature less than samples that happen to look like another format.
        if try input.file().bytes(at: 8, count: 4).has("WAVE") {
            return (InputFormat(try allocated(av_find_input_format("wav"))), AVPROBE_SCORE_MAX)
        }
        var format: UnsafePointer<AVInputFormat>?
        let score = av_probe_input_buffer2(input.handle, &format, name, nil, 0, 0)
        try input.checkReads()
        return (format.map(InputFormat.init), score)
    }

    /// Why a file is no source. `guess` names the format that libav takes it for.
    private static func refusal(of file: InputFile, guess: String?) -> String {
        let start = file.bytes(at: 0, count: 8)
        // Newer versions of libav know an M3U list only by the file's name.
        if ["concat", "hls", "dash", "imf", "sdp"].contains(guess) || start.has("#EXTM3U") {
            return "it is a playlist, which points to other files. Name those instead."
        }
        let refusal = "it is not a video, a picture or a sound"
        // libav takes much JSON for this format of subtitles.
        if guess == "tedcaptions" || start.has("{") {
            return
                "\(refusal), but JSON. Only a clip's source can be a timeline, whose name ends in .json or .otio."
        }
        return refusal + (guess.map { " that Halation reads (\($0))" } ?? "")
    }
}
