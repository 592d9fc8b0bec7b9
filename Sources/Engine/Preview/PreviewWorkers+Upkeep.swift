extension PreviewWorkers {
    /// How long a frame stays paused before its originals are decoded. A hand that scrubs or drags
    /// a slider does not wait so long.
    private static let settlingSeconds = 0.25

    func keepUp() throws {
        var requests = ProxyRequests()
        var originals: FramePipeline?
        var (seen, redrawn, fraction) = (-1, -1, 1.0)
        while true {
            let deadline = fraction < 1 ? now + 0.2 : .infinity
            let (state, paused): (PreviewState, PreviewState.Job?) = try wait { state in
                var wake = deadline
                if let (job, isExact, time) = state.drawn, !isExact, job.rate == 0,
                    job.revision == state.revision, job.revision != redrawn
                {
                    if now >= time + Self.settlingSeconds { return .done((state, job)) }
                    wake = min(wake, time + Self.settlingSeconds)
                }
                return state.revision != seen || now >= deadline
                    ? .done((state, nil)) : .notFor(seconds: wake - now)
            }
            if exchange(&seen, with: state.revision) != state.revision {
                warn(state.composition.warnings)
                if resources.settings.cacheFolder != nil {
                    requests.update(
                        for: state.composition, at: state.position, in: resources.background)
                }
            }
            fraction = requests.fraction
            warn(requests.failures)
            self.state.withLock { $0.proxyFraction = fraction }
            // Decoders of 4K take much memory, and playing has no use for these.
            if state.playhead.rate != 0 { originals = nil }
            guard let paused else { continue }
            redrawn = paused.revision
            let pipeline =
                originals ?? FramePipeline(for: .viewing(usesProxies: false), resources: resources)
            originals = pipeline
            decodeOriginals(of: paused, from: pipeline)
        }
    }

    /// If that fails, the frame from the proxies stays.
    private func decodeOriginals(of job: PreviewState.Job, from pipeline: FramePipeline) {
        let decoding = ThreadGroup()
        decoding.spawn("originals") { [self] in
            yieldToAllOtherWork()
            let inputs = try pipeline.inputs(
                ofFrame: job.frame, in: job.composition.reduced(to: job.size),
                on: FramePipeline.Course(interruption: interruption(ofRun: job.run)))
            state.withLock { $0.originals = (job, inputs) }
        }
        try? decoding.join()
    }
}

/// The proxies that a film wants.
private struct ProxyRequests {
    private var requests: [Proxy: BackgroundJobs.Request] = [:]

    /// Asks for those of the clips from `frame` on first, and withdraws those that no clip has.
    mutating func update(for composition: Composition, at frame: Int, in jobs: BackgroundJobs) {
        let known = exchange(&requests, with: [:])
        let coming = composition.picture.clips.filter { $0.frames.upperBound > frame }
        let sources = (coming + composition.allClips).compactMap { $0.picture?.source }
        for proxy in sources.lazy.compactMap(Proxy.init) where requests[proxy] == nil {
            requests[proxy] = known[proxy] ?? jobs.request(proxy)
        }
    }

    /// The fraction that is made, by length and in whole hundredths.
    var fraction: Double {
        var (left, total) = (0.0, 0.0)
        for (proxy, request) in requests {
            let (length, status) = (proxy.info.duration?.seconds ?? 1, request.status)
            left += status.result == nil ? length * max(1 - status.fraction, 1e-6) : 0
            total += length
        }
        return left > 0 ? 1 - (left / total * 100).rounded(.up) / 100 : 1
    }

    var failures: [HalationError] {
        requests.compactMap { proxy, request in
            guard case .failure(let error) = request.status.result else { return nil }
            return HalationError(
                .fallback, "it plays without a proxy, since \(error.message)",
                file: proxy.url.displayPath)
        }
    }
}
