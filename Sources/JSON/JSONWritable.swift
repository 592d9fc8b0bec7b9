import HalationCore

/// A value that has a JSON form.
package protocol JSONWritable {
    var json: JSON { get }
}

extension JSON: JSONWritable {
    package var json: JSON { self }
}

extension Bool: JSONWritable {
    package var json: JSON { .truth(self) }
}

extension Int: JSONWritable {
    package var json: JSON { .number(description) }
}

extension Double: JSONWritable {
    package var json: JSON {
        isFinite ? Int(exactly: self)?.json ?? .number(description) : .null
    }
}

extension String: JSONWritable {
    package var json: JSON { .string(self) }
}

extension Array: JSONWritable where Element: JSONWritable {
    package var json: JSON { .array(map(\.json)) }
}

extension Dictionary: JSONWritable where Key == String, Value: JSONWritable {
    package var json: JSON {
        .object(sorted { $0.key < $1.key }.map { JSON.Member(key: $0.key, value: $0.value.json) })
    }
}

extension SIMD2<Double>: JSONWritable {
    package var json: JSON { [x, y].json }
}

extension SIMD4<Double>: JSONWritable {
    package var json: JSON { [x, y, z, w].json }
}

extension Rational: JSONWritable {
    package var json: JSON { isDecimal ? .number(description) : .string(description) }
}

extension ParameterValue: JSONWritable {
    package var json: JSON {
        switch form {
        case .numbers(let numbers): numbers.count == 1 ? numbers[0].json : numbers.json
        case .truth(let truth): truth.json
        case .word(let word): word.json
        case .rows(let rows): rows.json
        case .video(let url, let start): JSON(["source": url.path, "in": start])
        }
    }
}

extension HalationError: JSONWritable {
    package var json: JSON {
        JSON([
            "code": code.rawValue, "file": file?.json ?? .null, "place": place?.json ?? .null,
            "message": message,
        ])
    }
}

extension Equatable {
    /// The value, or nil if it is the one that goes without saying.
    package func unless(_ usual: Self) -> Self? {
        self == usual ? nil : self
    }
}
