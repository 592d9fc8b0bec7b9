import FoundationEssentials
import HalationCache
import HalationCore
import HalationMedia

/// Proves each hardware path before it is used, and keeps the verdict until the machine changes.
package final class SelfCheck: HardwareChecker {
    private struct Record: Codable {
        let answer: TrialProcess.Answer
        /// The state of all that the answer depends on, when it was given.
        let state: String
    }

    /// Its section of the cache.
    package static let section = "checks"

    private let command: URL?
    private let cache: DiskCache
    /// For each path, the answers that hold for it as a whole, and for single clips.
    private let answers = Memo<HardwareCheck.Path, Guarded<[String?: TrialProcess.Answer]>>(
        capacity: 256)

    /// `command` is `halation`, in which the trials run. Without it they run in this process.
    init(command: URL?, cache: DiskCache) {
        self.command = command
        self.cache = cache.section(Self.section)
    }

    package func verdict(on check: HardwareCheck) -> Verdict {
        withAnswers(to: check) { known in
            for clip in [nil, check.clip] {
                known[clip] = known[clip] ?? load(check.path, clip: clip)
                if let answer = known[clip] { return answer.verdict }
            }
            let answer = TrialProcess.ask(check, of: command)
            guard answer.verdict.reach != .moment else { return answer.verdict }
            let clip = answer.verdict.reach == .clip ? check.clip : nil
            known[clip] = answer
            store(answer, check.path, clip: clip)
            return answer.verdict
        }
    }

    package func revoke(_ check: HardwareCheck, since fault: String) {
        withAnswers(to: check) { known in
            guard var answer = known[nil] else { return }
            answer.verdict = .failed(fault)
            known[nil] = answer
            store(answer, check.path, clip: nil)
        }
    }

    /// Tries a path afresh, with its speed.
    func measure(_ check: HardwareCheck) -> Verdict {
        var check = check
        check.isTimed = true
        return TrialProcess.ask(check, of: command).verdict
    }

    /// Has later processes prove everything again.
    func forget() {
        cache.clear()
    }

    /// Threads that ask about one path at once wait for one trial.
    private func withAnswers<Value>(
        to check: HardwareCheck, _ body: (inout [String?: TrialProcess.Answer]) -> Value
    ) -> Value {
        answers.value(for: check.path) { Guarded([:]) }.withLock(body)
    }

    private func load(_ path: HardwareCheck.Path, clip: String?) -> TrialProcess.Answer? {
        guard let bytes = cache.load(key(path, clip: clip)),
            let record = try? JSONDecoder().decode(Record.self, from: Data(bytes)),
            record.state == state(behind: record.answer, to: path, clip: clip)
        else { return nil }
        return record.answer
    }

    private func store(_ answer: TrialProcess.Answer, _ path: HardwareCheck.Path, clip: String?) {
        let record = Record(answer: answer, state: state(behind: answer, to: path, clip: clip))
        guard let data = try? JSONEncoder().encode(record) else { return }
        cache.store(Array(data), for: key(path, clip: clip))
    }

    private func key(_ path: HardwareCheck.Path, clip: String?) -> Digest {
        let encoder = JSONEncoder()
        encoder.outputFormatting = .sortedKeys
        let question = String(decoding: (try? encoder.encode(path)) ?? Data(), as: UTF8.self)
        return Digest(question, clip ?? "", Self.setting)
    }

    /// Drivers are known by their files, so that none is loaded to ask its version. The loader's
    /// cache changes when one is installed, and the kernel, firmware and GPUs only with a boot.
    private func state(
        behind answer: TrialProcess.Answer, to path: HardwareCheck.Path, clip: String?
    ) -> String {
        let others: [String?] = [
            "/proc/self/exe", "/etc/ld.so.cache", command.map { $0.path }, path.address?.node, clip,
        ]
        let stamps = (answer.libraries + others.compactMap(\.self)).map {
            FileStamp(path: $0)?.description ?? ""
        }
        return Digest(Self.boot, stamps.joined(separator: ",")).description
    }

    private static let boot = kernelValue("random/boot_id")

    /// What tells this program on this machine from others that share the cache, with the variables
    /// that choose drivers or change them.
    private static let setting = {
        let prefixes = [
            "LD_", "VK_", "LIBVA_", "CUDA_", "MESA_", "RADV_", "AMD", "ANV_", "INTEL_", "DRI_",
            "__NV",
        ]
        let variables = ProcessInfo.processInfo.environment
            .filter { variable in prefixes.contains(where: variable.key.hasPrefix) }
            .map { "\($0)=\($1)" }.sorted()
        let program = URL(filePath: "/proc/self/exe").resolved.path
        return ([kernelValue("hostname"), program] + variables).joined(separator: "\n")
    }()

    private static func kernelValue(_ name: String) -> String {
        (try? InputFile.text(at: URL(filePath: "/proc/sys/kernel/\(name)"), limit: 1 << 10)) ?? ""
    }
}
