import HalationTestbed

struct FramePoolTests {
    @Test("A lease goes back to its pool with its last reference")
    func pooling() throws {
        let pool = FramePool()
        let format = FrameFormat(size: Size(64, 64), pixels: .yuv420)
        var first = Optional(try pool.makeFrame(format))
        let address = first?.planes[0].base
        #expect(try pool.makeFrame(format).planes[0].base != address)
        first = nil
        #expect(try pool.makeFrame(format).planes[0].base == address)
    }
}
