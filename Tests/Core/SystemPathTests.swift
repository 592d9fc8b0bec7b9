import HalationTestbed

struct SystemPathTests {
    @Test("Any bytes of a name come back from its text", arguments: 0..<20)
    func systemPaths(seed: Int) {
        var random = SeededGenerator(seed: seed)
        let bytes =
            (0..<12).map { _ in CChar(truncatingIfNeeded: Int.random(in: 1...255, using: &random)) }
            + [0]
        #expect(URL(filePath: "/" + String(systemPath: bytes)).systemPath == [0x2F] + bytes)
    }
}
