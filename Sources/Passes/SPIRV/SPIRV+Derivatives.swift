import CHalationSPIRV

extension SPIRV {
    /// Gives each way to a derivative its own number, as `derivatives.glsl` expects. A function's
    /// sites follow on from the number that `halationSite` has when it is called.
    mutating func numberDerivativeSites() {
        guard let variable = id(named: "halationSite"),
            let integer = globals.first(where: { $0.opcode == SpvOpSpecConstant })?.type
        else { return }
        var counts: [Int: Int] = [:]
        var (most, mayRepeat) = (1, false)
        for index in calleesFirst {
            let (function, name) = (functions[index], names[functions[index][0].result] ?? "")
            // A stage runs its effect in three rounds, each of which starts at the first site.
            let isStage = name.hasPrefix("halationStage")
            var (count, amended, loopExits) = (0, [Instruction](), Set<Int>())
            let first = newID()
            for instruction in function {
                if instruction.opcode == SpvOpLoopMerge { loopExits.insert(instruction.words[0]) }
                if instruction.opcode == SpvOpLabel { loopExits.remove(instruction.words[0]) }
                if instruction.callee.flatMap({ names[$0] }) == "halationStartRound" { count = 0 }
                if let sites = instruction.callee.flatMap({ counts[$0] }), sites > 0 {
                    let offset = constant(count, ofType: integer)
                    let site = isStage ? offset : newID()
                    if !isStage {
                        amended.append(Instruction(SpvOpIAdd, [integer, site, first, offset]))
                    }
                    amended.append(Instruction(SpvOpStore, [variable, site]))
                    count += sites
                    (most, mayRepeat) = (max(most, count), mayRepeat || !loopExits.isEmpty)
                }
                amended.append(instruction)
            }
            if count > 0, !isStage,
                let label = amended.firstIndex(where: { $0.opcode == SpvOpLabel })
            {
                let start = amended[(label + 1)...].prefix { $0.opcode == SpvOpVariable }.endIndex
                amended.insert(Instruction(SpvOpLoad, [integer, first, variable]), at: start)
            }
            functions[index] = amended
            counts[function[0].result] = name == "halationDifferences" ? 1 : isStage ? 0 : count
        }
        // Every visit takes room, which few sites leave more of.
        let visits = mayRepeat ? (256 / most).clamped(to: 4...32) : 1
        specialize(["halationSiteCount": most, "halationVisitLimit": visits])
    }

    /// Makes plain constants of those that could be specialised.
    private mutating func specialize(_ values: [String: Int]) {
        globals.removeAll {
            $0.opcode == SpvOpDecorate && $0.words[1] == SpvDecorationSpecId.rawValue
        }
        for (index, constant) in globals.enumerated() where constant.opcode == SpvOpSpecConstant {
            let value = names[constant.result].flatMap { values[$0] } ?? constant.words[2]
            globals[index] = Instruction(SpvOpConstant, [constant.type, constant.result, value])
        }
    }
}
