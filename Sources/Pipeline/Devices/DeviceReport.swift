import FoundationEssentials
import HalationCore
import HalationMedia

/// What came of trying every device and hardware path of the machine against software.
package struct DeviceReport: Sendable {
    package struct Check: Sendable {
        package let name: String
        package let outcome: Verdict.Outcome
        /// What was measured, what is wrong, or why it was not tried.
        package let detail: String
    }

    package private(set) var checks: [Check] = []

    /// Earlier verdicts are forgotten, so that exports try again what had failed.
    package init(trying resources: EngineResources, in group: ThreadGroup) throws {
        resources.selfCheck.forget()
        let checks = Guarded<[Check]>([])
        func ask(_ name: String, _ check: HardwareCheck) throws -> Verdict {
            try group.checkCancellation()
            let verdict = resources.selfCheck.measure(check)
            checks.withLock {
                $0.append(Check(name: name, outcome: verdict.outcome, detail: verdict.detail))
            }
            return verdict
        }
        var gpus: [GPUIdentity] = []
        if case .vulkan(let names, _) = try ask("Vulkan", HardwareCheck(.vulkanDevices)).finding {
            for (index, name) in names.enumerated() {
                let verdict = try ask("vulkan:\(index), \(name), renders", .init(.renderer(index)))
                if case .renderer(let gpu) = verdict.finding { gpus.append(gpu) }
            }
        }
        let folder = FileManager.default.temporaryDirectory.appending(path: "halation-\(UUID())")
        try? FileManager.default.createDirectory(at: folder, withIntermediateDirectories: false)
        defer { try? FileManager.default.removeItem(at: folder) }
        try VideoSurvey(sharingWith: gpus, in: folder, ask: ask) { name, cause in
            checks.withLock { $0.append(Check(name: name, outcome: .absent, detail: cause)) }
        }.run(on: resources.devices)
        self.checks = checks.current
    }
}
