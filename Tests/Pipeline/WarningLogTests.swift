import HalationTestbed

struct WarningLogTests {
    @Test("Any number of places may each be warned of three times")
    func manyWarnings() throws {
        let log = WarningLog()
        for round in 0..<5 {
            for index in 0..<5_000 {
                try log.add(HalationError(.pastEnd, "round \(round)", place: "clips[\(index)]"))
            }
        }
        #expect(log.all.count == 15_000)
        #expect(log.all.last?.description == "clips[4999]: round 2")
    }
}
