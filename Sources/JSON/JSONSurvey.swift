import HalationCore

/// What json-c does not tell of a text: how much memory it would take, and whether an object has a
/// key twice, of which json-c keeps only the last.
struct JSONSurvey {
    /// The error for the first repeated key. It means something only if the text is valid JSON.
    private(set) var repetition: HalationError?
    /// The keys so far of each open object that has any, from the outermost.
    private var objects: [(depth: Int, keys: Set<String>)] = []

    /// Throws if the text holds more than can be kept in memory.
    init(_ text: String) throws(HalationError) {
        guard text.withCString({ scan($0, count: text.utf8.count) }) else {
            throw HalationError(
                .limitExceeded,
                "it is over the limit of \(Limits.jsonContainers) objects and lists, or of "
                    + "\(Limits.jsonValues) keys and values")
        }
    }

    /// Whether a text, which a zero follows, is within the limits.
    private mutating func scan(_ text: UnsafePointer<CChar>, count: Int) -> Bool {
        var (index, depth, keyedDepth, containers, values) = (0, 0, 0, 0, 0)
        var (stringStart, stringEnd) = (0, 0)
        while index < count, containers <= Limits.jsonContainers, values <= Limits.jsonValues {
            let byte = text[index]
            index += 1
            if byte == 0x22 || byte == 0x27 {  // " or '
                stringStart = index
                while index < count, text[index] != byte { index += text[index] == 0x5C ? 2 : 1 }
                stringEnd = index
                index += 1
            } else if byte == 0x2F {  // /
                index = Self.end(ofCommentAt: index, in: text, count: count)
            } else if byte == 0x7B || byte == 0x5B {  // { or [
                depth += 1
                containers += 1
            } else if byte == 0x7D || byte == 0x5D {  // } or ]
                if depth == keyedDepth, objects.popLast() != nil {
                    keyedDepth = objects.last?.depth ?? 0
                }
                depth -= 1
            } else if byte == 0x2C {  // ,
                values += 1
            } else if byte == 0x3A, repetition == nil {  // :
                if depth != keyedDepth || objects.isEmpty { objects.append((depth, [])) }
                keyedDepth = depth
                values += 1
                add(key: stringStart..<stringEnd, in: text)
            }
        }
        return index >= count
    }

    /// `start` is just after the comment's first slash.
    private static func end(
        ofCommentAt start: Int, in text: UnsafePointer<CChar>, count: Int
    ) -> Int {
        let bytes = UnsafeRawBufferPointer(start: text, count: count)
        let closing = text[start] == 0x2A ? "*/" : "\n"
        return bytes.dropFirst(start + 1).firstRange(of: closing.utf8)?.upperBound ?? count
    }

    private mutating func add(key: Range<Int>, in text: UnsafePointer<CChar>) {
        let bytes = UnsafeRawBufferPointer(start: text + key.lowerBound, count: key.count)
        let name = String(decoding: bytes, as: UTF8.self)
        guard !objects[objects.count - 1].keys.insert(name).inserted else { return }
        let before = UnsafeRawBufferPointer(start: text, count: key.lowerBound)
        let line = before.count { $0 == UInt8(ascii: "\n") } + 1
        repetition = HalationError(.syntax, "\(name.quoted) is given twice", place: "\(line)")
    }
}
