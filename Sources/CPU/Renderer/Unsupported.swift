/// What a shader uses that the CPU renderer cannot run.
package struct Unsupported: Error {
    package let feature: String

    init(_ feature: String) {
        self.feature = feature
    }

    static let size = Unsupported("more code or variables than fit")
}
