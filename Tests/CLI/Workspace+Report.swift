import HalationTestbed

extension Workspace {
    /// A value in `report.json`, by a path such as `encoder.kind`.
    func reported(_ path: String) throws -> JSON? {
        try JSON(parsing: String(decoding: bytes("report.json"), as: UTF8.self)).value(at: path)
    }

    /// The frames that `report.json` has as rendered and as cached.
    func reportedFrames() throws -> [Int] {
        try ["framesRendered", "framesCached"].compactMap { key in
            if case .number(let text) = try reported(key) { Int(text) } else { nil }
        }
    }

    /// The messages of the warnings in `report.json`, each of which must be of a fallback.
    func fallbacks() throws -> [String] {
        guard case .array(let warnings) = try reported("warnings") else {
            throw Subprocess.Failure("the report has no list of warnings")
        }
        #expect(warnings.allSatisfy { $0.value(at: "code") == .string("fallback") })
        return warnings.compactMap { $0.value(at: "message")?.text() }
    }
}
