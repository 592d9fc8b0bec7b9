extension PeerBenchmark {
    static let scaling: Workloads = [:]
}
