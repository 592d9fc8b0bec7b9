import HalationTestbed

/// A video driver and a Vulkan driver that share memory, on a machine with no GPU.
enum Rig: CaseIterable {
    /// `Tests/VADriver`, whose surfaces lavapipe imports as DMA-BUFs.
    case vaapi
    /// `Tests/NVIDIADriver`, which maps the memory that lavapipe exports.
    case nvidia

    static let isWanted = getenv("HALATION_RIGS") != nil
    /// What `scripts/unpack-mesa.sh` leaves.
    static let mesa = Workspace.project.appending(path: ".build/mesa").path

    /// The environment in which Vulkan has one of that Mesa's drivers.
    static func vulkan(_ driver: String) -> [String: String] {
        [
            "VK_DRIVER_FILES": "\(mesa)/usr/share/vulkan/icd.d/\(driver)_icd.json",
            "LD_LIBRARY_PATH": "\(mesa)/lib",
        ]
    }

    /// The environment in which the real RADV drives a chip that executes nothing.
    static func radeon(_ chip: String) -> [String: String] {
        vulkan("radeon").merging([
            "LD_PRELOAD": "\(mesa)/lib/libamdgpu_noop_drm_shim.so", "AMDGPU_GPU_ID": chip,
        ]) { $1 }
    }

    private static let nvidiaDriver = Result {
        let library = try buildDriver("libcuda.so.1", from: "VADriver", "NVIDIADriver")
        for name in ["libnvcuvid.so.1", "libnvidia-encode.so.1"] {
            symlink("libcuda.so.1", library.deletingLastPathComponent().appending(path: name).path)
        }
        return library
    }

    var decoder: String { self == .vaapi ? "vaapi" : "nvdec" }
    var encoder: String { self == .vaapi ? "vaapi" : "nvenc" }
    var options: String { self == .vaapi ? "--vaapi-device gpu.fakeva" : "" }
    /// The quirk with which it shares nothing, through no fault of its own.
    var apart: String { self == .vaapi ? "noexport" : "othergpu" }

    /// Every Vulkan call is validated.
    func environment(_ quirks: String, in workspace: Workspace) throws -> [String: String] {
        var environment = Self.vulkan("lvp")
        environment["VK_INSTANCE_LAYERS"] = "VK_LAYER_KHRONOS_validation"
        // Lavapipe fills in only the first of the two lists of modifiers, and the layers read the
        // second. So they take every imported image to allow no copies.
        environment["VK_LAYER_MESSAGE_ID_FILTER"] =
            "VUID-vkCmdCopyBufferToImage-dstImage-01997:VUID-vkCmdCopyImageToBuffer-srcImage-01998"
        guard self == .nvidia else {
            return environment.merging(try workspace.makeDevice(quirks)) { $1 }
        }
        let library = try Self.nvidiaDriver.get()
        environment["LD_PRELOAD"] = library.path
        environment["LD_LIBRARY_PATH"]? += ":\(library.deletingLastPathComponent().path)"
        environment["CUDA_TEST_QUIRKS"] = "\(quirks) tally=tally"
        return environment
    }

    /// How many pictures a tally has seen go to or from host memory.
    func hostCopies(in tally: [String: Int]) -> Int {
        func sum(_ names: String...) -> Int { names.reduce(0) { $0 + (tally[$1] ?? 0) } }
        return self == .vaapi ? sum("get", "put", "map") : sum("plane up", "plane down") / 2
    }
}

extension Trait where Self == ConditionTrait {
    static var needsRigs: Self { .enabled(if: Rig.isWanted, "`make test-hardware` runs it") }
}

extension Workspace {
    /// Runs `halation render` on a rig whose device decodes, with a report.
    @discardableResult
    func render(
        _ line: String, on rig: Rig, quirks: String = "", status: Int32 = 0
    ) throws -> Subprocess.Outcome {
        // Segments are never reused, so that each run is a whole one. Shaders and verdicts are.
        try? FileManager.default.removeItem(at: self["cache"])
        try FileManager.default.createDirectory(
            at: self["cache"], withIntermediateDirectories: true)
        for section in ["checks", "spirv", "pipelines"] {
            let common = TestDevice.cacheFolder.appending(path: section)
            try FileManager.default.createDirectory(at: common, withIntermediateDirectories: true)
            symlink(common.path, self["cache/\(section)"].path)
        }
        let device = line.contains("--device") ? "" : "--device vulkan"
        let outcome = try halation(
            "render \(line) \(device) \(rig.options) --cache-dir cache --report report.json -y",
            environment: rig.environment("decode \(quirks)", in: self))
        try #require(outcome.status == status, "\(outcome.errors)")
        let complaint = outcome.output.split(separator: "\n").first { $0.contains("Validation") }
        #expect(complaint == nil)
        return outcome
    }

    /// The report's `transfers`, as in `shared copied`.
    func transfers() throws -> String {
        try ["decode", "encode"].map { try reported("transfers.\($0)")?.text() ?? "" }
            .joined(separator: " ").filter { $0 != "\"" }
    }

    /// Makes `in.mp4`, in which no two rows or frames are alike, at a size that fills no block.
    func makeFootage(frames: Int = 30, depth: Int = 8) throws {
        let codec = depth == 8 ? "libx264 -g 12" : "libx265 -x265-params log-level=none"
        let format = depth == 8 ? "yuv420p" : "yuv420p10le"
        let tags = depth == 8 ? "setparams=colorspace=bt709" : Self.asHLG
        try ffmpeg(
            "-f lavfi -i testsrc2=s=98x74:r=30,noise=alls=20:allf=t,format=\(format),gblur=0.4",
            "-frames:v \(frames) -vf \(tags) -c:v \(codec) in.mp4")
    }

    /// Expects `out.mkv`, from a lossless encoder, to hold what software and copies make of a film.
    func expectRightFilm(_ film: String, as format: String = "yuv420p") throws {
        try #require(
            halation(
                "render \(film) --device vulkan --decoder software -y -o right.y4m",
                environment: Rig.vulkan("lvp")
            ).status == 0)
        let isSame = try pixels("out.mkv", as: format) == pixels("right.y4m", as: format)
        #expect(isSame)
    }
}
