// `import Halation` brings the public types of these modules with it.
@_exported import HalationCore
@_exported import HalationEffects
@_exported import HalationMedia
@_exported import HalationPipeline
@_exported import HalationPlanning
@_exported import HalationTimeline
@_exported import HalationVulkan
