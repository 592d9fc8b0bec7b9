// The calls through which an effect reads other frames.
extension Outline {
    /// The same code, in which `previous(NAME, uv)` calls a picture, and `previous(NAME)` is its
    /// sampler.
    var namingPreviousPictures: Outline {
        let calls = uses(of: ["previous"]).filter {
            self[$0 + 1] == "(" && isName($0 + 2) && [",", ")"].contains(self[$0 + 3])
        }
        guard !calls.isEmpty, !globalNames.contains("previous") else { return self }
        var result = tokens
        for call in calls {
            result[call].text = EffectPass.previousName(of: self[call + 2])
        }
        result.removeSubranges(
            RangeSet(calls.map { (self[$0 + 3] == "," ? $0 + 2 : $0 + 1)..<$0 + 4 }))
        return Outline(result)
    }

    /// The calls of `source` whose offsets are seen to lie outside some frames, and those of
    /// `previous` that name no picture.
    func faultsInOtherFrames(_ frames: ClosedRange<Int>, pictures: [String]) -> [ShaderFault] {
        let strays = tokens.filter {
            $0.text.hasPrefix(EffectPass.previousPrefix) && !pictures.contains($0.text)
        }.map {
            let name = String($0.text.dropFirst(EffectPass.previousPrefix.count))
            let hint = name == "source" ? ". Its frame before is source(uv, -1)." : ""
            return $0.fault("\(name.quoted) is not a pass with `feedback` or `repeat`\(hint)")
        }
        guard pictures.contains("source") else { return strays }
        return strays
            + uses(of: ["source"]).filter { self[$0 + 1] == "(" }.compactMap { call in
                let arguments = tokens[inside(call + 1)].commaSeparated
                guard arguments.count == 2 else { return nil }
                guard frames.count > 1 else {
                    return tokens[call].fault(
                        "to read other frames, say which, as in `#pragma frames -1 1`")
                }
                guard let offset = IntegerExpression.value(of: arguments[1], lookUp: { _ in nil }),
                    !frames.contains(offset)
                else { return nil }
                return tokens[call].fault(
                    "the offset \(offset) is outside `#pragma frames \(frames.lowerBound) "
                        + "\(frames.upperBound)`")
            }
    }
}
