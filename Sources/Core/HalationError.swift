import FoundationEssentials
import Glibc

/// An error or a warning: its kind, its cause, and the file and place that it is about.
public struct HalationError: Error, Hashable, Sendable {
    /// A stable name for the kind of fault.
    public struct Code: RawRepresentable, Hashable, Sendable {
        /// Its word in reports, such as `unknown-effect`.
        public let rawValue: String

        /// The code with this word, which need not be one of Halation's.
        public init(rawValue: String) {
            self.rawValue = rawValue
        }
    }

    /// The kind of fault.
    public var code: Code
    /// The file that it is in, if any.
    public var file: String?
    /// Where in the file: a key path such as `clips[3].effects[0]`, or a line number.
    public var place: String?
    /// The cause, and the remedy where there is one.
    public var message: String

    /// An error of the given kind.
    public init(_ code: Code, _ message: String, file: String? = nil, place: String? = nil) {
        self.code = code
        self.file = file
        self.place = place
        self.message = message
    }

    /// An error from a failed system call, which left its cause in `errno`.
    package init(_ code: Code, doing action: String, file: String?, errno number: Int32 = errno) {
        let cause = String(cString: strerror(number)).lowercased()
        let isFull = number == ENOSPC || number == EDQUOT
        self.init(isFull ? .diskFull : code, "cannot \(action): \(cause)", file: file)
    }

    /// The same error, saying where it is unless it already does. An error inside another file,
    /// such as a shader's line, keeps its own place.
    package func located(file: String? = nil, place: String? = nil) -> HalationError {
        var error = self
        if self.file == nil {
            error.file = file
            error.place = self.place ?? place
        }
        return error
    }
}

extension HalationError: CustomStringConvertible, LocalizedError {
    /// One line of the form `film.json: clips[3]: cause`, or `mine.glsl:12: cause`.
    public var description: String {
        if let file, let place, Int(place) != nil { return "\(file):\(place): \(message)" }
        return [file, place, message].compactMap(\.self).joined(separator: ": ")
    }

    /// The same line, for `localizedDescription`.
    public var errorDescription: String? { description }
}

/// Runs `body`, and tells any error from it where it happened.
package func locating<Result>(
    file: String? = nil, place: @autoclosure () -> String? = nil, _ body: () throws -> Result
) throws -> Result {
    do {
        return try body()
    } catch let error as HalationError {
        throw error.located(file: file, place: place())
    }
}

/// Makes the file that an error is about a part of its message, so that it can be given the
/// place that names that file.
package func naming<Value>(_ read: () throws -> Value) throws -> Value {
    do {
        return try read()
    } catch let error as HalationError {
        throw HalationError(error.code, error.description)
    }
}
