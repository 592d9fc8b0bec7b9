// swift-tools-version: 6.2
import Foundation
import PackageDescription

/// The repository that this example lies in. Your own package gives Halation's URL here.
let repository = URL(filePath: Context.packageDirectory)
    .deletingLastPathComponent().deletingLastPathComponent()

let package = Package(
    name: "Highlights",
    dependencies: [.package(url: "file://\(repository.path)", branch: "main")],
    targets: [
        .executableTarget(
            name: "highlights",
            dependencies: [
                .product(name: "HalationProjects", package: repository.lastPathComponent)
            ])
    ]
)
