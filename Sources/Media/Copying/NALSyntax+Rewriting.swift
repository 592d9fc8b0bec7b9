import HalationCore

// The few fields that must change when streams are cut and joined.
extension NALSyntax {
    /// The units without their makers' own messages, in which cameras keep their location.
    func withoutUserData(_ units: [Unit]) -> [Unit] {
        units.compactMap { unit in
            guard (isHEVC ? 39...40 : 6...6).contains(type(of: unit)) else { return unit }
            let bytes = unit.unescaped
            var (kept, rest) = (
                Array(bytes.prefix(isHEVC ? 2 : 1)), bytes.dropFirst(isHEVC ? 2 : 1)
            )
            let headerCount = kept.count
            func number() -> Int {
                let full = rest.prefix { $0 == 0xFF }.count
                rest = rest.dropFirst(full)
                return full * 255 + Int(rest.popFirst() ?? 0)
            }
            // The last byte ends the unit. Type 5 is "user data unregistered".
            while rest.count > 1 {
                let start = rest.startIndex
                let type = number()
                let length = number()
                rest = rest.dropFirst(length)
                if type != 5 { kept += bytes[start..<rest.startIndex] }
            }
            return kept.count > headerCount ? (kept + [0x80]).escaped : nil
        }
    }

    /// What RFC 6381 calls a stream with this header.
    package var codecName: String? {
        guard let unit = headerSets.first(where: { type(of: $0) == (isHEVC ? 33 : 7) }),
            case let bytes = unit.unescaped, bytes.count > (isHEVC ? 14 : 3)
        else { return nil }
        func hex(_ byte: UInt8) -> String {
            String(String(0x100 + Int(byte), radix: 16).dropFirst())
        }
        guard isHEVC else { return "avc1." + bytes[1...3].map(hex).joined() }
        let compatible = Bits(bytes[4..<8]).values.reversed().reduce(0) { $0 << 1 | ($1 ? 1 : 0) }
        let tier = bytes[3] & 0x20 == 0 ? "L" : "H"
        return
            "hvc1.\(bytes[3] & 0x1F).\(String(compatible, radix: 16)).\(tier)\(bytes[14]).\(hex(bytes[8]))"
    }

    /// A header for a stream that also holds pictures with other parameter sets. ISO/IEC 14496-15
    /// has it state a profile and a level that cover them all.
    package func header(covering others: [ParameterSets]) -> [UInt8] {
        // In HEVC the first of those two bytes also holds the tier.
        let (profile, level, sequenceType): (Int, Int, UInt8) = isHEVC ? (3, 14, 33) : (1, 3, 7)
        let all = ([headerSets] + others.map(\.units)).compactMap { sets in
            sets.first { type(of: $0) == sequenceType }.map { (sets: sets, sequence: $0.unescaped) }
        }.filter { $0.sequence.count > level }
        let widest = all.max { $0.sequence[profile] < $1.sequence[profile] }?.sets ?? headerSets
        let highest = all.map { $0.sequence[level] }.max() ?? 0
        return widest.flatMap { unit in
            var bytes = unit.unescaped
            // A video parameter set has the same fields, three bytes further on.
            let place =
                type(of: unit) == sequenceType ? level : isHEVC && type(of: unit) == 32 ? 17 : nil
            if let place, place < bytes.count { bytes[place] = highest }
            return Self.startCode + bytes.escaped
        }
    }
}

extension ArraySlice<UInt8> {
    /// A unit's bytes without those that keep it from spelling a start code.
    var unescaped: [UInt8] {
        var zeros = 0
        return filter { byte in
            defer { zeros = byte == 0 ? zeros + 1 : 0 }
            return zeros < 2 || byte != 3
        }
    }
}

extension [UInt8] {
    /// The unit that has these bytes.
    var escaped: ArraySlice<UInt8> {
        var (unit, zeros) = (ArraySlice<UInt8>(), 0)
        for byte in self {
            if zeros == 2, byte <= 3 {
                unit.append(3)
                zeros = 0
            }
            unit.append(byte)
            zeros = byte == 0 ? zeros + 1 : 0
        }
        return unit
    }
}
