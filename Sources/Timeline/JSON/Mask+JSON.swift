import HalationCore
import HalationJSON

extension TimelineReader {
    /// One mask, or a list of them.
    func masks(_ reader: JSONReader) throws -> [Mask] {
        guard case .array = reader.json else { return [try mask(reader)] }
        return try reader.items().map(mask)
    }

    private func mask(_ reader: JSONReader) throws -> Mask {
        try reader.object { fields in
            func number(_ key: String) throws -> Animated<Double>? {
                try fields[key]?.animated(time: time) { try $0.number() }
            }
            func pair(_ key: String) throws -> Animated<SIMD2<Double>>? {
                try fields[key]?.animated(time: time) { try $0.vector() }
            }
            var mask = Mask()
            mask.shape = try fields["shape"]?.choice()
            mask.center = try pair("center") ?? mask.center
            mask.size = try pair("size") ?? mask.size
            mask.rotation = try number("rotation") ?? mask.rotation
            mask.points = try fields["points"]?.animated(time: time) {
                try $0.items().map { try $0.vector() }
            }
            mask.color = try fields["color"]?.color()
            mask.tolerance = try number("tolerance") ?? mask.tolerance
            mask.matte = try fields["matte"].map(matte)
            mask.feather = try number("feather") ?? mask.feather
            mask.invert = try fields["invert"]?.truth() ?? mask.invert
            mask.metadata = fields["metadata"]?.json
            return mask
        }
    }

    private func matte(_ reader: JSONReader) throws -> Mask.Matte {
        guard case .string(let text) = reader.json else {
            return try reader.object {
                .file(try file($0.required("source")), in: try $0["in"].map(time))
            }
        }
        return try text.hasPrefix("@") ? .layer(String(text.dropFirst())) : .file(file(reader))
    }
}

extension TimelineWriter {
    /// Nil for none.
    func json(_ masks: [Mask]) -> JSON? {
        let plain = Mask()
        let all = masks.map { mask in
            JSON([
                "shape": mask.shape?.name, "center": mask.center.unless(plain.center),
                "size": mask.size.unless(plain.size),
                "rotation": mask.rotation.unless(plain.rotation),
                "points": mask.points, "color": mask.color?.description,
                "tolerance": mask.tolerance.unless(plain.tolerance), "matte": mask.matte.map(json),
                "feather": mask.feather.unless(plain.feather),
                "invert": mask.invert.unless(plain.invert),
                "metadata": mask.metadata,
            ])
        }
        return all.count > 1 ? all.json : all.first
    }

    private func json(_ matte: Mask.Matte) -> JSON {
        switch matte {
        case .file(let url, let start): JSON(["source": path(url), "in": start])
        case .layer(let id): .string("@" + id)
        }
    }
}
