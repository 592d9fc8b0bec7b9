import HalationTestbed

@Suite(.needsRigs)
struct DeviceCheckRigTests {
    let workspace: Workspace

    init() throws {
        workspace = try Workspace()
    }

    private func check(
        _ options: String, in environment: [String: String]
    ) throws -> Subprocess.Outcome {
        try workspace.halation(
            "devices --check --cache-dir cache \(options)", environment: environment)
    }

    @Test("Every path of a sound device passes, with its speed", arguments: Rig.allCases)
    func sound(rig: Rig) throws {
        let outcome = try check(
            "--json \(rig.options)", in: rig.environment("decode", in: workspace))
        #expect(outcome.status == 0, "\(outcome.output)")
        guard case .array(let checks) = try JSON(parsing: outcome.output).value(at: "checks") else {
            throw Subprocess.Failure("there are no checks")
        }
        #expect(checks.allSatisfy { $0.value(at: "passed") == true.json })
        let timed = checks.filter { $0.value(at: "detail")?.text().contains("a second") == true }
        // The renderer, and for three formats each codec alone and shared. VA-API also hands on.
        #expect(timed.count == 1 + 3 * (rig == .vaapi ? 5 : 4))
    }

    @Test("A fault is named, the rest goes on, and the status is 1")
    func faulty() throws {
        let environment = try Rig.vaapi.environment("crash", in: workspace)
        let outcome = try check(Rig.vaapi.options, in: environment)
        #expect(outcome.status == 1 && outcome.errors.contains("3 checks failed"))
        let lines = outcome.output.split(separator: "\n")
        #expect(lines.count { $0.hasPrefix("FAILED") } == 3)
        #expect(lines.contains { $0.hasPrefix("ok") && $0.contains("renders") })
        #expect(outcome.output.contains("FFmpeg") && outcome.output.contains("Linux"))
    }
}
