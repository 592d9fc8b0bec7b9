import Halation

extension HalationError.Code {
    /// A request without the token, or from another site.
    static let forbidden = Self(rawValue: "forbidden")
    /// An address that leads to nothing.
    static let notFound = Self(rawValue: "not-found")
    /// A body of unknown length.
    static let lengthRequired = Self(rawValue: "length-required")
    /// One preview too many.
    static let busy = Self(rawValue: "busy")
    /// An export that ended with its server.
    static let interrupted = Self(rawValue: "interrupted")
}

extension HalationError {
    /// Errors that are not Halation's own come from the file system.
    init(_ error: any Error) {
        self = error as? HalationError ?? HalationError(.writeFailed, "\(error)")
    }
}
