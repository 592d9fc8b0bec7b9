import HalationTestbed

struct DevicesCommandTests {
    let workspace: Workspace

    init() throws {
        workspace = try Workspace()
    }

    private func devices(_ options: String, quirks: String) throws -> String {
        try workspace.halation("devices \(options)", environment: workspace.makeDevice(quirks))
            .output
    }

    @Test("A node is listed with its driver, codecs and limits")
    func listing() throws {
        let (node, quirks) = ("--vaapi-device gpu.fakeva", "lowpower cqponly decode max=2048")
        let text = try devices(node, quirks: quirks)
        #expect(text.contains("Halation PCM test driver"))
        #expect(
            text.contains("encodes hevc: 8 and 10 bits, 32x32 to 2048x2048, CQP, low power only"))
        let facts = try JSON(parsing: devices("\(node) --json", quirks: quirks))
        #expect(facts.value(at: "vaapi.0.fault") == .null)
        #expect(facts.value(at: "vaapi.0.decoders") == ["h264", "hevc"].json)
        #expect(facts.value(at: "vaapi.0.encoders.0.largest") == .string("2048x2048"))
        #expect(facts.value(at: "encoders.0.name") == .string("h264_vaapi"))
    }

    @Test(
        "An unusable node comes with its cause",
        arguments: [
            ("gpu.fakeva", "noencode", "offers no encoder.\""),
            ("gpu.fakeva", "noencode oldmesa", "this Mesa was built without"),
            ("gpu.fakeva", "no-such-quirk", "no VA-API driver starts on it. Install"),
            ("gpu.fakeva", "crashopen", "its driver crashed"),
            ("plain", "", "not a render node"), ("gone", "", "no such file"),
        ])
    func faults(node: String, quirks: String, cause: String) throws {
        try workspace.write("plain", "")
        let facts = try JSON(parsing: devices("--json --vaapi-device \(node)", quirks: quirks))
        #expect(facts.value(at: "vaapi.0.fault")?.text().contains(cause) == true)
    }

    @Test(
        "A node without permission names its group",
        .enabled(if: getuid() != 0, "root may open any file"))
    func permission() throws {
        try #require(chmod(workspace.write("locked", "").path, 0) == 0)
        let group = try workspace.run("stat -c %G locked".words).output.trimmed
        let facts = try JSON(parsing: devices("--json --vaapi-device locked", quirks: ""))
        let fault = try #require(facts.value(at: "vaapi.0.fault")).text()
        #expect(fault.contains("permission denied") && fault.contains(group))
    }
}
