extension PeerBenchmark {
    static let studio: Workloads = [:]
}
