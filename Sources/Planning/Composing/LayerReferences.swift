import HalationCore
import HalationTimeline

/// Checks the layers that a film's masks and effects name, and those that these name in turn.
struct LayerReferences {
    private let written: [String: [Clip]]
    private let placed: [String: [PlacedClip]]
    /// How many pictures it takes to draw each layer that has been checked.
    private var loads: [String: Int] = [:]
    /// The layers that are being checked, outermost first.
    private var open: [String] = []

    init(_ layers: [Clip], placed: ArraySlice<PlacedClip>) {
        written = Dictionary(grouping: layers.filter { $0.id != nil }) { $0.id ?? "" }
        self.placed = Dictionary(grouping: placed.filter { $0.clip.id != nil }) { $0.clip.id ?? "" }
    }

    mutating func check(_ inputs: [SideInput]) throws {
        for input in inputs {
            _ = try load(of: input)
        }
    }

    private mutating func load(of input: SideInput) throws -> Int {
        guard let id = input.layerID else { return 1 }
        if let known = loads[id] { return known }
        func invalid(
            _ message: String, as code: HalationError.Code = .invalidValue
        ) -> HalationError {
            HalationError(code, message, place: input.place)
        }
        guard let named = written[id] else {
            throw invalid(
                "no layer of this film has the id \(id.quoted).\(id.suggestion(among: written.keys.sorted()))"
            )
        }
        let isSound = placed[id]?.first?.media.map { $0.info.video == nil } ?? false
        guard named.count == 1, !named[0].adjustment, named[0].video, !isSound else {
            throw invalid("\(id.quoted) must be one layer with a picture")
        }
        if let start = open.firstIndex(of: id) {
            let circle = (open[start...] + [id]).map(\.quoted).joined(separator: " reads ")
            throw invalid("the layers form a cycle: \(circle)")
        }
        let layer = placed[id]?.first
        var count = 1 + (layer?.film?.load.pictures ?? 0)
        open.append(id)
        defer { open.removeLast() }
        for inner in open.count <= Limits.nesting ? layer?.sideInputs ?? [] : [] {
            count += try load(of: inner)
        }
        guard open.count <= Limits.nesting, count <= Limits.picturesAtOnce else {
            throw invalid(
                "layers read each other through more than the limit of \(Limits.nesting) levels or "
                    + "\(Limits.picturesAtOnce) pictures", as: .limitExceeded)
        }
        loads[id] = count
        return count
    }
}
