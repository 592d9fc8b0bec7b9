import FoundationEssentials
import HalationCore
import HalationHarness

/// The benchmarks' inputs, made once from a real phone recording. Test patterns encode too easily.
struct Footage {
    let folder: URL

    /// From Debian's `forensics-samples-files`.
    private static let recording =
        "/usr/share/forensics-samples/original-files/movie1/VID_20191220_170832.mp4"
    static let x264 = "-c:v libx264 -preset veryfast -crf 18"
    /// As Halation encodes stereo.
    static let aac = "-c:a aac -b:a 192k -aac_coder fast"

    init() throws {
        folder = Workspace.project.appending(path: ".build/bench")
        try FileManager.default.createDirectory(at: folder, withIntermediateDirectories: true)
    }

    /// Runs a command line in the folder, and throws unless it succeeds.
    @discardableResult
    func run(_ line: String) throws -> Subprocess.Outcome {
        let words = line.words.map { $0 == "halation" ? Workspace.halation.path : $0 }
        // A child's peak memory starts from this process's, which this resets: see proc(5).
        try? "5".write(
            to: URL(filePath: "/proc/self/clear_refs"), atomically: false, encoding: .utf8)
        let outcome = try Subprocess(
            words, in: folder, environment: ["XDG_CACHE_HOME": folder.path]
        ).wait()
        guard outcome.status == 0 else {
            throw Subprocess.Failure(
                "\(line) ended with \(outcome.status): \(outcome.errors.suffix(500))")
        }
        return outcome
    }

    static func ffmpeg(_ arguments: String) -> String { "ffmpeg -v error -nostdin -y \(arguments)" }

    /// The name of a clip at 30 fps with a little noise, in H.264 with a key frame each second
    /// unless it is a Y4M.
    func clip(_ name: String, size: String, frames: Int, filter: String = "null") throws -> String {
        let filters = "setpts=N/30/TB,scale=\(size),\(filter),noise=alls=3:allf=t"
        let coding = name.hasSuffix(".y4m") ? "" : ",\(Workspace.asBT709) \(Self.x264) -g 30"
        return try file(
            name,
            "-stream_loop -1 -i \(Self.recording) -an -vf \(filters)\(coding) -r 30 -frames:v \(frames) -pix_fmt yuv420p"
        )
    }

    /// The name of four seconds of 1080p, with its hue turned by some degrees.
    func hd(hue: Int = 0) throws -> String {
        try clip("1080p-hue\(hue).mp4", size: "1920:1080", frames: 120, filter: "hue=h=\(hue)")
    }

    /// The name of two seconds of 4K.
    func uhd() throws -> String {
        try clip("4k.mp4", size: "3840:2160", frames: 60)
    }

    /// The name of an orange ring of 216 pixels.
    func logo() throws -> String {
        let ring = "geq=r=255:g=160:b=0:a='255*between(hypot(X-108,Y-108),50,100)'"
        return try file(
            "logo.png", "-f lavfi -i color=orange:s=216x216,format=rgba,\(ring) -frames:v 1")
    }

    /// The name of a file that FFmpeg makes, unless it is there already.
    func file(_ name: String, _ arguments: String) throws -> String {
        guard !folder.appending(path: name).exists else { return name }
        try run(Self.ffmpeg("\(arguments) new-\(name)"))
        try FileManager.default.moveItem(
            at: folder.appending(path: "new-\(name)"), to: folder.appending(path: name))
        return name
    }

    func write(_ name: String, _ text: String) throws -> String {
        try text.write(to: folder.appending(path: name), atomically: true, encoding: .utf8)
        return name
    }

    func frameCount(of name: String) throws -> Int {
        let query =
            "ffprobe -v error -select_streams v:0 -count_packets -show_entries stream=nb_read_packets -of default=nw=1:nk=1"
        return Int(try run("\(query) \(name)").output.trimmed) ?? 0
    }

    /// The PSNR in decibels between two films or stills.
    func psnr(_ first: String, _ second: String) throws -> Double {
        let steady = "settb=1/30,setpts=N,format=yuv420p"
        let log = try run(
            "ffmpeg -nostdin -i \(first) -i \(second) -lavfi [0]\(steady)[a];[1]\(steady)[b];[a][b]psnr -f null -"
        ).errors
        return log.words.last { $0.hasPrefix("average:") }.flatMap { Double($0.dropFirst(8)) } ?? 0
    }
}
