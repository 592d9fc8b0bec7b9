import HalationTestbed

/// Writes random effects with loops, branches, hashes and tables.
///
/// All that steers one is worked out in whole numbers, or in floats that are small multiples of a
/// power of two. No device rounds those, so all must take the same way and end on the same bits.
struct ShaderGenerator {
    private var random: SeededGenerator
    private var counters = 0
    /// The functions that are written so far.
    private var functions = 0

    init(seed: Int) {
        random = SeededGenerator(seed: seed)
    }

    mutating func effect() -> String {
        // Lavapipe is very slow to compile reads of long tables.
        let sizes = [3, 6, 12].map { random.int(2...$0) }
        let tables = sizes.enumerated().map { index, size in
            let entries = (0..<size).map { _ in "\(random.int(0...99_999))u" }
            return "const uint table\(index)[\(size)] = uint[](\(entries.joined(separator: ", ")));"
        }
        let bodies = (0..<3).map { _ in function() }
        return """
            \(tables.joined(separator: "\n"))
            struct Cell { uint key; vec2 place; };
            uint trail = 7u;
            uint hash(uint key) {
                key = (key ^ (key >> 15)) * 0x2C1B3C6Du;
                return key ^ (key >> 12);
            }
            \(bodies.joined(separator: "\n"))
            vec4 effect(vec2 uv) {
                uvec3 codes = uvec3(source(uv).rgb * 255.0 + 0.5);
                float y = floor(uv.x * resolution.x) / 4.0;
                uint key = hash(function2(codes.r, codes.g + uint(frame), y) + trail);
                float wave = 0.5 + 0.25 * sin(y) + 0.2 * source(uv).b;
                return vec4(vec2(key & 63u, key >> 26) / 63.0, wave, 1.0);
            }
            """
    }

    private mutating func function() -> String {
        defer { functions += 1 }
        return """
            uint function\(functions)(uint a, uint b, inout float y) {
                uint c = a ^ b; float x = float(a & 31u) / 2.0; Cell cells[3];
                \(statements(random.int(3...5), depth: 0, isInLoop: false))
                return a + 3u * b + 5u * c + cells[1].key + uint(int(4.0 * (x + cells[2].place.y)));
            }
            """
    }

    private mutating func statements(_ count: Int, depth: Int, isInLoop: Bool) -> String {
        (0..<count).map { _ in statement(depth: depth, isInLoop: isInLoop) }.joined(separator: "\n")
    }

    private mutating func block(depth: Int, isInLoop: Bool) -> String {
        "{ \(statements(random.int(1...3), depth: depth + 1, isInLoop: isInLoop)) }"
    }

    private mutating func statement(depth: Int, isInLoop: Bool) -> String {
        let variable = random.pick(["a", "b", "c", "trail"])
        switch random.int(0...(depth < 2 ? 13 : 6)) {
        case 0, 1: return "\(variable) += \(word());"
        case 2: return "\(random.pick(["x", "y"])) = mod(floor(4.0 * \(number())) / 4.0, 32.0);"
        case 3: return "cells[\(index(below: 3))].key += \(word());"
        case 4: return "cells[\(index(below: 3))].place[\(index(below: 2))] = x;"
        case 5:
            return
                "if (\(condition())) \(isInLoop ? random.pick(["break", "continue"]) : "c ^= b");"
        case 6: return "if (\(word()) % 8u == 1u) return \(word());"
        case 7, 8:
            let other =
                random.pick([true, false]) ? "else \(block(depth: depth, isInLoop: isInLoop))" : ""
            return "if (\(condition())) \(block(depth: depth, isInLoop: isInLoop)) \(other)"
        case 9:
            let cases = ["case 0u:", "case 2u:", "default:"].map {
                "\($0) \(block(depth: depth, isInLoop: isInLoop)) \(random.pick(["break;", ""]))"
            }
            return "switch (\(word()) % 4u) { \(cases.joined(separator: " ")) }"
        case 10 where functions > 0 && !isInLoop:
            return
                "{ uint got = function\(random.int(0...functions - 1))(\(word()), c, x); "
                + "\(variable) ^= got; }"
        default:
            counters += 1
            let (name, rounds) = ("k\(counters)", random.pick(["3u", "\(word()) % 5u"]))
            return "for (uint \(name) = 0u, n = \(rounds); \(name) < n; ++\(name)) "
                + "{ b += \(name); \(block(depth: depth, isInLoop: true)) }"
        }
    }

    /// It is out of range now and then, at either end.
    private mutating func index(below count: Int) -> String {
        "int(\(word(depth: 2)) % \(count + 2)u) - 1"
    }

    private mutating func word(depth: Int = 0) -> String {
        guard depth < 2 else { return random.pick(["a", "b", "c", "(a + b)", "trail"]) }
        let (first, second) = (word(depth: depth + 1), word(depth: depth + 1))
        switch random.int(0...8) {
        case 0: return "hash(\(first))"
        case 1, 2: return "(\(first) \(random.pick(["+", "-", "*", "^", "&", "|"])) \(second))"
        case 3: return "(\(first) \(random.pick(["<<", ">>"])) (\(second) & 15u))"
        case 4: return "(\(first) \(random.pick(["/", "%"])) (\(second) % 9u + 1u))"
        case 5:
            let table = random.int(0...2)
            return "table\(table)[int((\(first) + b) % uint(table\(table).length() + 2)) - 1]"
        case 6: return "cells[\(index(below: 3))].key"
        case 7: return "uint(abs(\(number(depth: 1))))"
        default:
            return "\(random.pick(["min", "max"]))(\(first), \(random.int(1...999))u * \(second))"
        }
    }

    private mutating func number(depth: Int = 0) -> String {
        guard depth < 2 else {
            return random.pick(["x", "y", "float(c & 15u)", "\(Double(random.int(1...24)) / 4)"])
        }
        let (first, second) = (number(depth: depth + 1), number(depth: 2))
        switch random.int(0...5) {
        case 0, 1: return "(\(first) \(random.pick(["+", "-", "*"])) \(second))"
        case 2:
            return
                "\(random.pick(["floor", "fract", "abs", "sign", "ceil", "trunc"]))"
                + "(\(first) - \(second))"
        case 3: return "\(random.pick(["min", "max", "step"]))(\(first), \(second))"
        case 4: return "mix(\(first), \(second), 0.25)"
        default: return "dot(vec2(\(first), \(second)), vec2(0.5, -2.0))"
        }
    }

    private mutating func condition() -> String {
        switch random.int(0...3) {
        case 0: "\(number(depth: 1)) < \(number(depth: 1))"
        case 1: "(\(word()) & 3u) != 0u && x > 2.0"
        case 2: "frame > 2 || y > 9.0"
        default: "(\(word()) & 4u) == 0u"
        }
    }
}
