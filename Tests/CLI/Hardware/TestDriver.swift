import HalationTestbed

/// The VA-API driver in `Tests/VADriver`, which is built once in a run.
private let driverFolder = Result {
    let folder = Workspace.halation.deletingLastPathComponent().appending(path: "va-driver")
    try FileManager.default.createDirectory(at: folder, withIntermediateDirectories: true)
    let sources = Workspace.project.appending(path: "Tests/VADriver")
    let files = try FileManager.default.contentsOfDirectory(atPath: sources.path)
        .filter { $0.hasSuffix(".c") }.map { sources.appending(path: $0).path }
    try Workspace().run(
        "cc -shared -fPIC -O2 -Wall -Wextra -Werror".words + files
            + ["-o", folder.appending(path: "pcm_drv_video.so").path])
    return folder
}

extension Workspace {
    /// Makes a device of the test driver with some of the quirks in its README, and returns the
    /// environment in which a process finds it as `gpu.fakeva`.
    func makeDevice(_ quirks: String) throws -> [String: String] {
        try write("gpu.fakeva", "\(quirks) log=\(self["requests"].path)")
        let folder = try driverFolder.get().path
        return [
            "LD_PRELOAD": "\(folder)/pcm_drv_video.so", "LIBVA_DRIVERS_PATH": folder,
            "LIBVA_DRIVER_NAME": "pcm",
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

    /// A value in `report.json`, by a path such as `encoder.kind`.
    func reported(_ path: String) throws -> JSON? {
        try JSON(parsing: String(decoding: bytes("report.json"), as: UTF8.self)).value(at: path)
    }
}

extension JSON {
    /// The value at a path of keys and indices, such as `warnings.0.code`.
    func value(at path: String) -> JSON? {
        path.split(separator: ".").reduce(self) { json, step -> JSON? in
            switch json {
            case .object(let members): members.first { $0.key == step }?.value
            case .array(let items): Int(step).flatMap { items.dropFirst($0).first }
            default: nil
            }
        }
    }
}
