import Halation

extension Clip {
    package func changing(_ change: (inout Clip) -> Void) -> Clip {
        var clip = self
        change(&clip)
        return clip
    }
}
