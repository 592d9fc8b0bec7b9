import HalationJSON

extension EffectInfo: JSONWritable {
    package var json: JSON {
        JSON([
            "name": name, "kind": kind.name, "summary": summary, "file": url?.path.json ?? .null,
            "parameters": parameters.map { parameter in
                JSON([
                    "name": parameter.name, "type": parameter.type,
                    "default": parameter.defaultValue,
                    "range": parameter.range.map { [$0.lowerBound, $0.upperBound] },
                    "pixels": parameter.isInPixels, "color": parameter.isColor,
                    "control": parameter.control?.rawValue.json ?? .null,
                    "choices": parameter.menu.unless([]), "summary": parameter.summary,
                ])
            },
        ])
    }
}
