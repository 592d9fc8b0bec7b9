import HalationTestbed

/// Whether `test` comes to hold within two minutes, which only a failing test waits out.
func eventually(_ test: () throws -> Bool) rethrows -> Bool {
    for _ in 0..<6_000 {
        if try test() { return true }
        usleep(20_000)
    }
    return false
}
