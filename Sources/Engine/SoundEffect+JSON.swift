import HalationJSON

extension SoundEffect: JSONWritable {
    package var json: JSON {
        JSON([
            "name": name, "kind": "sound", "summary": summary,
            "parameters": parameters.map { parameter in
                JSON([
                    "name": parameter.name, "type": "float", "default": parameter.defaultValue,
                    "range": [parameter.range.lowerBound, parameter.range.upperBound],
                    "unit": parameter.unit, "summary": parameter.summary,
                ])
            },
        ])
    }
}
