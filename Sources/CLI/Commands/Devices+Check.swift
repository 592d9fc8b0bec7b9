import Glibc
import Halation
import HalationJSON

extension DeviceReport {
    /// Prints it, and throws if a check has failed.
    func show(on console: Console, asJSON: Bool) throws {
        console.print(asJSON ? facts.text() : text)
        let failed = checks.count { $0.outcome == .failed }
        guard failed > 0 else { return }
        throw HalationError(.deviceFailed, "\(failed.counting("check")) failed")
    }

    private var tried: [Check] { checks.filter { $0.outcome != .absent } }

    private var text: String {
        let rows = checks.map { check in
            let word = [.passed: "ok", .failed: "FAILED"][check.outcome] ?? "skipped"
            return [word, "\(check.name): \(check.detail)"]
        }
        return "\(Version.text)\n\(Self.system)\n\n\(Table(rows).text)"
    }

    private var facts: JSON {
        JSON([
            "version": Version.number, "libraries": Version.text, "system": Self.system,
            "checks": tried.map {
                JSON(["name": $0.name, "passed": $0.outcome == .passed, "detail": $0.detail])
            },
            "skipped": checks.filter { $0.outcome == .absent }.map {
                JSON(["name": $0.name, "detail": $0.detail])
            },
        ])
    }

    /// The kernel, which holds half of every GPU's driver.
    private static var system: String {
        var names = utsname()
        uname(&names)
        return [names.sysname, names.release, names.machine].map(fieldText)
            .joined(separator: " ")
    }
}
