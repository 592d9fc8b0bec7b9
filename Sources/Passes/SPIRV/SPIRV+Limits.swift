import CHalationSPIRV
import HalationCore

extension SPIRV {
    /// The least that its `shared` variables take, which is four bytes for each number.
    package var sharedByteCount: Int {
        get throws(HalationError) {
            let (types, counts) = (types, try numberCounts())
            let shared = globals.filter {
                $0.opcode == SpvOpVariable && $0.words[2] == SpvStorageClassWorkgroup.rawValue
            }
            return shared.compactMap { types[$0.type]?.words[2] }
                .reduce(0) { $0 + 4 * counts[$1, default: 1] }
        }
    }

    /// How many numbers each type holds that is not one itself. It refuses any that is too large.
    private func numberCounts() throws(HalationError) -> [Int: Int] {
        let constants = constants
        var counts: [Int: Int] = [:]
        for type in globals {
            let words = type.words
            switch type.opcode {
            case SpvOpTypeVector, SpvOpTypeMatrix:
                counts[words[0]] = counts[words[1], default: 1] * words[2]
            case SpvOpTypeArray:
                counts[words[0]] = counts[words[1], default: 1] * (constants[words[2]] ?? 1)
            case SpvOpTypeStruct:
                counts[words[0]] = words.dropFirst().reduce(0) { $0 + counts[$1, default: 1] }
            default: continue
            }
            guard counts[words[0], default: 1] <= Limits.shaderVariable else {
                throw Limits.largeVariable
            }
        }
        return counts
    }

    /// Refuses what would take a driver, or the CPU renderer, minutes or gigabytes to compile.
    /// Both write each function out wherever it is called.
    func checkLimits() throws(HalationError) {
        _ = try numberCounts()
        var sizes: [Int: (length: Int, depth: Int)] = [:]
        for function in calleesFirst.map({ functions[$0] }) {
            let callees = function.compactMap { $0.callee.flatMap { sizes[$0] } }
            let length = callees.reduce(function.count) { $0 + $1.length }
            let depth = 1 + (callees.map(\.depth).max() ?? 0)
            sizes[function[0].result] = (length, depth)
            guard length <= Limits.shaderInstructions else {
                throw HalationError(
                    .limitExceeded,
                    "with each function written out where it is called, its code is over the limit "
                        + "of \(Limits.shaderInstructions) instructions")
            }
            guard depth <= Limits.callDepth else {
                throw HalationError(
                    .limitExceeded,
                    "its calls are nested deeper than the limit of \(Limits.callDepth)")
            }
        }
    }
}
