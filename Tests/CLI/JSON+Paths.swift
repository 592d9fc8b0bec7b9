import HalationTestbed

extension JSON {
    /// The value at a path of keys and indices, such as `warnings.0.code`.
    func value(at path: String) -> JSON? {
        path.split(separator: ".").reduce(self) { json, step -> JSON? in
            switch json {
            case .object(let members): members.first { $0.key == step }?.value
            case .array(let items): Int(step).flatMap { items.dropFirst($0).first }
            default: nil
            }
        }
    }
}
