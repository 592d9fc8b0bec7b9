import HalationCore

extension EffectParameter {
    private static let isfTypes = [
        "float": "float", "bool": "bool", "event": "bool", "long": "int", "point2D": "vec2",
        "color": "vec4", "image": imageType, "audio": imageType, "audioFFT": imageType,
    ]

    /// The parameter for one of an ISF file's inputs.
    init(_ input: ISFHeader.Input) throws {
        guard let type = Self.isfTypes[input.type] else {
            let hint = input.type.suggestion(among: Self.isfTypes.keys.sorted())
            throw invalidShader("no type of input is named \(input.type.quoted).\(hint)")
        }
        self.init(name: input.name, type: type)
        summary = input.label?.text.onOneLine ?? ""
        isColor = input.type == "color"
        image = isImage ? Image() : nil
        if input.type.hasPrefix("audio") {
            image?.content = .sound(input.type == "audio" ? .waveform : .frequencies)
            control = .spectrum
        }
        let (low, high) = (input.min?.numbers.min(), input.max?.numbers.max())
        let given = input.default?.numbers ?? input.values?.first?.numbers ?? input.min?.numbers
        for (index, number) in (given ?? []).prefix(componentCount).enumerated() {
            initial[index] = type == "int" ? number.rounded() : number
        }
        if isColor, (given?.count ?? 0) < 4 { initial.w = 1 }
        // Hosts give a point that has no range in pixels.
        isInPixels = type == "vec2" && high == nil && initial.max() > 1
        if type == "int", let values = input.values, !values.isEmpty {
            setMenu(values.compactMap(\.numbers.first), labels: input.labels?.map(\.text) ?? [])
        } else if ["float", "int", "vec2"].contains(type), let low, let high {
            // A file's own default may lie outside its range, and the ends may be swapped.
            let ends = [low, high] + (0..<componentCount).map { initial[$0] }
            range = ends.reduce(low, min)...ends.reduce(high, max)
        }
    }

    private mutating func setMenu(_ values: [Double], labels: [String]) {
        for (index, value) in values.enumerated() where !menuValues.contains(value) {
            let label = labels.indices.contains(index) ? labels[index].onOneLine : ""
            menu.append(label.isEmpty || menu.contains(label) ? value.formatted(upTo: 0) : label)
            menuValues.append(value)
        }
        guard !menuValues.contains(initial.x) else { return }
        menu.append(initial.x.formatted(upTo: 0))
        menuValues.append(initial.x)
    }
}

extension String {
    /// The words, with one space between each two.
    var onOneLine: String { split(whereSeparator: \.isWhitespace).joined(separator: " ") }
}
