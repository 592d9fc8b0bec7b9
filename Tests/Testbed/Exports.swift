// All that a test needs comes with `import HalationTestbed`.
@_exported import FoundationEssentials
@_exported import Glibc
@_exported import Halation
@_exported import HalationHarness
@_exported import HalationJSON
@_exported import HalationPasses
@_exported import Testing
