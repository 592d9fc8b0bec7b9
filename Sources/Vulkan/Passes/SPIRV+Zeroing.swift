extension [UInt32] {
    /// The same SPIR-V, in which every variable starts at zero. WebGL and the CPU renderer do
    /// that, and shaders have come to rely on it. Drivers drop the zeros that are overwritten.
    func zeroingVariables() -> [UInt32] {
        // The numbers of SPIR-V's instructions, and of its Private and Function storage classes.
        let (typePointer, constantNull, function, variable): (UInt32, UInt32, UInt32, UInt32) = (
            32, 46, 54, 59
        )
        let ownStorage: [UInt32] = [6, 7]
        var (globals, functions) = (Array(prefix(5)), [UInt32]())
        var pointees: [UInt32: UInt32] = [:]
        var zeros: [UInt32: UInt32] = [:]
        var rest = dropFirst(5)
        while let head = rest.first {
            var words = Array(rest.prefix(Swift.max(Int(head >> 16), 1)))
            rest = rest.dropFirst(words.count)
            let opcode = head & 0xFFFF
            if opcode == typePointer { pointees[words[1]] = words[3] }
            if opcode == variable, words.count == 4, ownStorage.contains(words[3]),
                let type = pointees[words[1]]
            {
                // The header's fourth word is the next free id.
                let zero = zeros[type] ?? globals[3]
                if zeros.updateValue(zero, forKey: type) == nil {
                    globals[3] += 1
                    globals += [3 << 16 | constantNull, type, zero]
                }
                words = [5 << 16 | variable] + words.dropFirst() + [zero]
            }
            if opcode == function || !functions.isEmpty {
                functions += words
            } else {
                globals += words
            }
        }
        return globals + functions
    }
}
