/// The C libraries in use, and their versions. Each module adds those that it links.
package enum LibraryVersions {
    package typealias List = [(name: String, version: String)]
}
