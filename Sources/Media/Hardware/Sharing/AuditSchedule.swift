/// Says which shared frames are compared with copied ones: one in each run of 120, and the first
/// of each layout, since a driver may describe some surfaces rightly and others not.
struct AuditSchedule {
    private static let interval = 120

    private var provenLayouts: Set<SurfaceLayout> = []
    private var unauditedCount = 0

    /// Counts a frame.
    mutating func isDue(for layout: SurfaceLayout) -> Bool {
        unauditedCount += 1
        return unauditedCount >= Self.interval || !provenLayouts.contains(layout)
    }

    mutating func passed(_ layout: SurfaceLayout) {
        provenLayouts.insert(layout)
        unauditedCount = 0
    }
}
