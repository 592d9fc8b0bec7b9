import CHalationPOSIX
import Glibc

/// What this process may use of the machine, within its container's limits.
package enum Machine {
    package static let processorCount = max(
        min(Int(halation_allowed_processors()), ControlGroups().processorLimit ?? .max), 1)

    package static let memoryBytes = min(
        sysconf(Int32(_SC_PHYS_PAGES)) * sysconf(Int32(_SC_PAGESIZE)),
        ControlGroups().memoryLimit ?? .max)
}
