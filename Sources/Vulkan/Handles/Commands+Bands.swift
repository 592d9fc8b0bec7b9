import CHalationVulkan
import HalationCore

extension Commands {
    /// Records a dispatch, in several submissions if it is new or slow. `bind` records its pipeline
    /// and its descriptors.
    func dispatch(_ groups: Size, capacity: Guarded<Int?>, bind: () -> Void) throws {
        func draw(_ rows: Range<Int>) {
            bind()
            vkCmdDispatchBase(
                handle, 0, UInt32(rows.lowerBound), 0, UInt32(groups.width), UInt32(rows.count), 1)
        }
        guard device.drawsInBands else { return draw(0..<groups.height) }
        let known = capacity.current
        if let known, known >= groups.area {
            let load = Double(groups.area) / Double(known)
            if unsubmitted.reduce(load, { $0 + $1.load }) > 1 { try flush() }
            unsubmitted.append((capacity, load))
            return draw(0..<groups.height)
        }
        // What came before must not count towards the first band's time.
        try flush()
        let rows = Bands.rows(of: groups, capacity: known)
        var longest = 0.0
        for first in stride(from: 0, to: groups.height, by: rows) {
            draw(first..<min(first + rows, groups.height))
            longest = max(longest, try flush())
        }
        capacity.withLock { $0 = Bands.capacity(after: rows * groups.width, took: longest) }
    }

    /// Forgets the capacities of the pipelines in a submission that took too long. Their cost has
    /// changed with time or a parameter, so the next frame measures each again.
    func forgetCapacities(ifTooSlow seconds: Double) {
        for (capacity, _) in exchange(&unsubmitted, with: []) where seconds > Bands.longest {
            capacity.withLock { $0 = nil }
        }
    }
}
