import HalationCore
import HalationTimeline

/// Checks the layers that a film's masks and effects name, and those that these name in turn.
struct LayerReferences {
    /// What it takes to draw a layer with all that it reads.
    private struct Load {
        var pictures = 1
        /// The length of the longest chain of layers that starts with it.
        var levels = 0
    }

    private let written: [String: [Clip]]
    /// Without those that lie outside the film.
    private let placed: [String: [PlacedClip]]
    /// Of the layers that have been checked.
    private var loads: [String: Load] = [:]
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

    private mutating func load(of input: SideInput) throws -> Load {
        guard let id = input.layerID else { return Load() }
        if let known = loads[id] { return known }
        let layer = try locating(place: input.place) { try readableLayer(id) }
        var tooLarge: HalationError {
            HalationError(
                .limitExceeded,
                "layers read each other through more than the limit of \(Limits.nesting) levels or "
                    + "\(Limits.picturesAtOnce) pictures", place: input.place)
        }
        guard open.count < Limits.nesting else { throw tooLarge }
        open.append(id)
        defer { open.removeLast() }
        var total = Load(pictures: 1 + (layer?.film?.load.pictures ?? 0), levels: 1)
        for inner in layer?.sideInputs ?? [] {
            let read = try load(of: inner)
            total.pictures += read.pictures
            total.levels = max(total.levels, read.levels + 1)
        }
        guard total.levels <= Limits.nesting, total.pictures <= Limits.picturesAtOnce else {
            throw tooLarge
        }
        loads[id] = total
        return total
    }

    /// Nil if it lies outside the film.
    private func readableLayer(_ id: String) throws -> PlacedClip? {
        guard let named = written[id] else {
            let hint = id.suggestion(among: written.keys.sorted())
            throw HalationError(
                .invalidValue, "no layer of this film has the id \(id.quoted).\(hint)")
        }
        let layer = placed[id]?.first
        let hasPicture = layer.map { $0.picture != nil } ?? (named[0].video && named[0].burn)
        guard named.count == 1, !named[0].adjustment, hasPicture else {
            throw HalationError(.invalidValue, "\(id.quoted) must be one layer with a picture")
        }
        if let start = open.firstIndex(of: id) {
            let cycle = (open[start...] + [id]).map(\.quoted).joined(separator: " reads ")
            throw HalationError(.invalidValue, "the layers form a cycle: \(cycle)")
        }
        return layer
    }
}
