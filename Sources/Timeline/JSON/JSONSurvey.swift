import HalationCore

/// What json-c does not tell of a text: how much memory it would take, and whether an object has a
/// key twice, of which json-c keeps only the last.
struct JSONSurvey {
    /// The error for the first repeated key. It means something only if the text is valid JSON.
    private(set) var repetition: HalationError?
    /// The keys so far of each object or list that is open.
    private var keys: [Set<ArraySlice<UInt8>>] = []
    private var containerCount = 0
    private var valueCount = 0

    /// Throws if the text holds more than can be kept in memory.
    init(_ text: String) throws(HalationError) {
        let bytes = Array(text.utf8)
        var (index, lastString) = (0, 0..<0)
        while index < bytes.count {
            let (byte, start) = (bytes[index], index + 1)
            switch Unicode.Scalar(byte) {
            case "\"", "'":
                index = Self.end(ofStringAt: index, in: bytes)
                lastString = start..<index
            case "/":
                let isBlock = bytes[start...].first == UInt8(ascii: "*")
                let closing = bytes.dropFirst(start + 1).firstRange(of: (isBlock ? "*/" : "\n").utf8)
                index = (closing?.upperBound ?? bytes.count) - 1
            case "{", "[":
                containerCount += 1
                keys.append([])
            case "}", "]":
                _ = keys.popLast()
            case ",":
                valueCount += 1
            case ":" where repetition == nil && !keys.isEmpty:
                add(key: lastString, in: bytes)
            default:
                break
            }
            try checkCounts()
            index += 1
        }
    }

    private static func end(ofStringAt start: Int, in bytes: [UInt8]) -> Int {
        var index = start + 1
        while index < bytes.count, bytes[index] != bytes[start] {
            index += bytes[index] == UInt8(ascii: "\\") ? 2 : 1
        }
        return min(index, bytes.count)
    }

    private mutating func add(key: Range<Int>, in bytes: [UInt8]) {
        guard !keys[keys.count - 1].insert(bytes[key]).inserted else { return }
        let line = bytes[..<key.lowerBound].count { $0 == UInt8(ascii: "\n") } + 1
        let name = String(decoding: bytes[key], as: UTF8.self)
        repetition = HalationError(.syntax, "\(name.quoted) is given twice", place: "\(line)")
    }

    private func checkCounts() throws(HalationError) {
        guard containerCount > Limits.jsonContainers || valueCount > Limits.jsonValues else { return }
        throw HalationError(
            .limitExceeded,
            "it is over the limit of \(Limits.jsonContainers) objects and lists, or of "
                + "\(Limits.jsonValues) values")
    }
}
