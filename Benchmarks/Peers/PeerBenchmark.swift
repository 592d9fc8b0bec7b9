import Glibc
import HalationCore

/// Pieces of work by name, each of which adds its rows to the scoreboard.
typealias Workloads = KeyValuePairs<String, @Sendable (Footage, inout Scoreboard) throws -> Void>

/// Times Halation beside FFmpeg and MLT on the same work. Arguments name the workloads to run.
@main
enum PeerBenchmark {
    private static let workloads =
        [EverydayWorkloads.all, rendering, requests, scaling, studio, preview].flatMap { Array($0) }

    private static let rendering: Workloads = [
        "sepia": { try EffectWorkloads($0).sepia(&$1) },
        "grade": { try EffectWorkloads($0).grade(&$1) },
        "blur": { try EffectWorkloads($0).blur(&$1) },
        "marcher": { try ShaderWorkloads(footage: $0).marcher(&$1) },
        "neighbours": { try ShaderWorkloads(footage: $0).neighbours(&$1) },
        "table": { try ShaderWorkloads(footage: $0).table(&$1) },
        "film-look": { try ShaderWorkloads(footage: $0).filmLook(&$1) },
        "time-input": { try ShaderWorkloads(footage: $0).timeAsInput(&$1) },
        "denoise": { try TemporalWorkloads(footage: $0).denoise(&$1) },
        "hook": { try TemporalWorkloads(footage: $0).hook(&$1) },
        "export": { try ExportWorkloads(footage: $0).export(&$1) },
        "cuts": { try ExportWorkloads(footage: $0).cuts(&$1) },
        "film": { try ExportWorkloads(footage: $0).film(&$1) },
        "still": { try ExportWorkloads(footage: $0).still(&$1) },
        "vulkan": { try EffectWorkloads($0).vulkan(&$1) },
        "vulkan-blur": { try EffectWorkloads($0).vulkanBlur(&$1) },
        "placebo": { try EffectWorkloads($0).placebo(&$1) },
        "vaapi": { try ExportWorkloads(footage: $0).hardware(&$1) },
        "memory": { try ExportWorkloads(footage: $0).memory(&$1) },
        "many-cuts": { try ExportWorkloads(footage: $0).manyCuts(&$1) },
    ]

    static func main() {
        let (wanted, names) = (CommandLine.arguments.dropFirst(), workloads.map(\.key))
        if let unknown = wanted.first(where: { !names.contains($0) }) {
            print("error: there is no workload \(unknown.quoted). Use \(names.listed(with: "or")).")
            exit(2)
        }
        do {
            let footage = try Footage()
            var board = Scoreboard()
            var failed: [String] = []
            // A whole run takes an hour, so neither a failure nor an interruption loses the rest.
            for (name, workload) in workloads where wanted.isEmpty || wanted.contains(name) {
                do {
                    try workload(footage, &board)
                } catch {
                    print("error: \(name): \(error)")
                    failed.append(name)
                }
                _ = try footage.write("results.md", board.markdown)
                _ = try footage.write("results.svg", board.chart)
                fflush(nil)
            }
            let folder = footage.folder.displayPath
            print("\n\(board.markdown)")
            print("These tables and their chart are in \(folder)/results.md and results.svg.")
            if !failed.isEmpty {
                print("error: \(failed.listed(with: "and")) failed, so rows are missing.")
            }
            exit(failed.isEmpty && !board.hasWrongPicture ? 0 : 1)
        } catch {
            print("error: \(error)")
            exit(1)
        }
    }
}
