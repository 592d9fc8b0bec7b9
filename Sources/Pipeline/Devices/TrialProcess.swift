import FoundationEssentials
import Glibc
import HalationCache
import HalationCore
import HalationMedia
import HalationVulkan

/// Runs a check in a child process, since drivers crash and hang.
package enum TrialProcess {
    struct Answer: Codable {
        var verdict: Verdict
        /// The files of the drivers and other libraries that the trial loaded.
        var libraries: [String] = []
    }

    /// The command's first argument, after which comes a check as JSON.
    package static let argument = "--answer-check"
    /// Drivers print to the same streams.
    private static let marker = "halation-answer:"
    private static let timeLimit: UInt32 = 60

    static func ask(_ check: HardwareCheck, of command: URL?) -> Answer {
        guard let command else { return answer(check) }
        do {
            let question = String(decoding: try JSONEncoder().encode(check), as: UTF8.self)
            let child = try ChildProcess(
                [command.path, argument, question], pipe: .output, orFailWith: .deviceUnavailable)
            let output = try? child.readOutput()
            child.closePipe()
            let status = child.wait()
            guard let line = output?.split(separator: "\n").last(where: { $0.hasPrefix(marker) })
            else { return Answer(verdict: verdict(onStatus: status)) }
            return try JSONDecoder().decode(
                Answer.self, from: Data(line.dropFirst(marker.count).utf8))
        } catch {
            return Answer(verdict: .failed("its trial could not be run: \(error)", reach: .moment))
        }
    }

    private static func verdict(onStatus status: Int32) -> Verdict {
        switch status - 128 {
        case SIGALRM:
            .failed("its trial did not end within \(timeLimit) s")
        case SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP:
            .failed("its driver crashed in a trial (\(String(cString: strsignal(status - 128))))")
        default:
            .failed("its trial ended with status \(status)", reach: .moment)
        }
    }

    /// The child's side: the line that answers a check.
    package static func respond(to question: String) throws -> String {
        // A crash is an answer, and needs neither a backtrace nor a core file.
        for number in [SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP, SIGALRM] {
            signal(number, SIG_DFL)
        }
        var noCore = rlimit()
        setrlimit(__rlimit_resource_t(RLIMIT_CORE.rawValue), &noCore)
        alarm(timeLimit)
        let check = try JSONDecoder().decode(HardwareCheck.self, from: Data(question.utf8))
        let answer = String(decoding: try JSONEncoder().encode(answer(check)), as: UTF8.self)
        return "\n\(marker)\(answer)"
    }

    private static func answer(_ check: HardwareCheck) -> Answer {
        let (video, vulkan) = (VideoTrials(check), VulkanTrials(check))
        // They keep their drivers loaded until those have been listed.
        defer { withExtendedLifetime((video, vulkan)) {} }
        let verdict: Verdict
        do {
            verdict =
                switch check.path {
                case .vulkanDevices: vulkan.list()
                case .renderer(let index): try vulkan.draw(on: index)
                default:
                    try video.run {
                        try vulkan.open($0).makeExchange(forCUDA: check.path.address?.node == nil)
                    }
                }
        } catch {
            verdict = .after(error)
        }
        let map = try? InputFile.text(at: URL(filePath: "/proc/self/maps"), limit: 64 << 20)
        let files = (map ?? "").split(separator: "\n").map { $0.drop { $0 != "/" } }
        let libraries = Set(files).filter { $0.contains(".so") }.map(String.init)
        return Answer(verdict: verdict, libraries: libraries.sorted())
    }
}
