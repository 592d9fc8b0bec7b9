import HalationTestbed

/// Builds the C files of some folders of `Tests` as a library beside the tests, and returns that.
/// It takes libav and Vulkan from the process that loads it.
func buildDriver(_ name: String, from folders: String...) throws -> URL {
    let folder = Workspace.halation.deletingLastPathComponent().appending(path: "test-drivers")
    try FileManager.default.createDirectory(at: folder, withIntermediateDirectories: true)
    let files = try folders.flatMap { name in
        let sources = Workspace.project.appending(path: "Tests/\(name)")
        return try FileManager.default.contentsOfDirectory(atPath: sources.path)
            .filter { $0.hasSuffix(".c") }.map { sources.appending(path: $0).path }
    }
    let (workspace, library) = (try Workspace(), folder.appending(path: name))
    let headers = try workspace.run("pkg-config --cflags libavformat".words).output.words
    try workspace.run(
        "cc -shared -fPIC -O2 -Wall -Wextra -Werror".words + headers + files + ["-o", library.path])
    return library
}

/// The VA-API driver in `Tests/VADriver`, which is built once in a run.
private let vaDriver = Result { try buildDriver("pcm_drv_video.so", from: "VADriver") }

extension Workspace {
    /// Makes a device of the test driver with some of the quirks in its README, and returns the
    /// environment in which a process finds it as `gpu.fakeva`.
    func makeDevice(_ quirks: String) throws -> [String: String] {
        let words = "\(quirks) log=\(self["requests"].path) tally=\(self["tally"].path)"
        // A node that has been written to is another device, and is proven again.
        if (try? bytes("gpu.fakeva")) != Array(words.utf8) { try write("gpu.fakeva", words) }
        let driver = try vaDriver.get()
        return [
            "LD_PRELOAD": driver.path, "LIBVA_DRIVER_NAME": "pcm",
            "LIBVA_DRIVERS_PATH": driver.deletingLastPathComponent().path,
        ]
    }

    /// Runs `halation render` on a device of the test driver, with a report.
    @discardableResult
    func render(_ line: String, quirks: String) throws -> Subprocess.Outcome {
        try halation(
            "render \(line) --vaapi-device gpu.fakeva --report report.json",
            environment: makeDevice(quirks))
    }

    /// What each encoder asked of the test driver, in order.
    func requests() throws -> [String] {
        guard self["requests"].exists else { return [] }
        return try String(decoding: bytes("requests"), as: UTF8.self).split(separator: "\n").map(
            String.init)
    }

    /// How often a test driver has done each thing, since this was last asked.
    func takeTally() throws -> [String: Int] {
        defer { unlink(self["tally"].path) }
        let lines = String(decoding: (try? bytes("tally")) ?? [], as: UTF8.self).split(
            separator: "\n")
        return Dictionary(lines.map { (String($0), 1) }, uniquingKeysWith: +)
    }
}
