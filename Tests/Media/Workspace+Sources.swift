import HalationTestbed

extension Workspace {
    /// Exports files one after another, as they are.
    @discardableResult
    func join(_ names: String..., to output: String = "out.y4m") async throws -> ExportReport {
        try await export(Timeline(clips: names.map { Clip(source: self[$0]) }), to: output)
    }

    /// The first frame of a timeline whose paths count from the folder.
    func still(of json: String) async throws -> Still {
        let engine = try TestDevice.quickest.engine()
        return try await engine.frame(of: engine.build(Timeline(json: json, folder: folder)), at: 0)
    }

    /// The first frame of a file, over a clear background.
    func still(ofFile name: String) async throws -> Still {
        try await still(
            of: #"{"output": {"background": "transparent"}, "clips": [{"source": "\#(name)"}]}"#)
    }
}

extension Still {
    /// Red, green, blue and alpha at each of some places.
    func colors(at places: [(x: Int, y: Int)]) throws -> [[UInt8]] {
        let bytes = try rgba()
        return places.map { Array(bytes[(($0.y * size.width + $0.x) * 4)...].prefix(4)) }
    }
}

/// How far apart the least alike of two lists' code values are.
func distance(_ found: [some BinaryInteger], _ expected: [some BinaryInteger]) -> Int {
    guard found.count == expected.count else { return .max }
    return zip(found, expected).map { abs(Int($0) - Int($1)) }.max() ?? 0
}
