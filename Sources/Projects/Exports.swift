// `import HalationProjects` brings the engine with it.
@_exported import Halation
