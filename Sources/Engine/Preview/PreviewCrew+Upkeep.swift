extension PreviewCrew {
    /// How long a frame stays paused before its originals are decoded. A hand that scrubs or drags
    /// a slider does not wait so long.
    private static let settlingSeconds = 0.25

    func keepUp() throws {
        var orders = ProxyOrders()
        var originals: OpenSources?
        var (seen, sharpened, fraction) = (-1, -1, 1.0)
        while true {
            let deadline = fraction < 1 ? now + 0.2 : .infinity
            let (state, paused): (PreviewState, PreviewState.Job?) = try wait { state in
                var wake = deadline
                if let (job, isFromProxies, time) = state.drawn, isFromProxies, job.rate == 0,
                    job.revision == state.revision, job.revision != sharpened
                {
                    if now >= time + Self.settlingSeconds { return .done((state, job)) }
                    wake = min(wake, time + Self.settlingSeconds)
                }
                return state.revision != seen || now >= deadline
                    ? .done((state, nil)) : .notFor(seconds: wake - now)
            }
            if exchange(&seen, with: state.revision) != state.revision {
                warn(state.composition.warnings)
                if workshop.settings.cacheFolder != nil {
                    orders.update(for: state.composition, at: state.position, in: workshop.proxies)
                }
            }
            fraction = orders.fraction
            warn(orders.failures)
            self.state.withLock { $0.proxyFraction = fraction }
            // Decoders of 4K take much memory, and playing has no use for these.
            if state.playhead.rate != 0 { originals = nil }
            guard let paused else { continue }
            sharpened = paused.revision
            let sources = originals ?? OpenSources(workshop, usesProxies: false)
            originals = sources
            decodeOriginals(of: paused, from: sources)
        }
    }

    /// If that fails, the frame from the proxies stays.
    private func decodeOriginals(of job: PreviewState.Job, from sources: OpenSources) {
        let decoding = ThreadGroup()
        decoding.spawn("originals") { [self] in
            yieldToAllOtherWork()
            let pictures = try sources.pictures(
                inFrame: job.frame, of: job.composition.reduced(to: job.size), step: 0,
                interruption: interruption(ofRun: job.run))
            state.withLock { $0.originals = (job, pictures) }
        }
        try? decoding.join()
    }
}

/// The proxies that a film wants.
private struct ProxyOrders {
    private var orders: [Proxy: ProxyShop.Order] = [:]

    /// Orders those of the clips from `frame` on first, and withdraws those that no clip has.
    mutating func update(for composition: Composition, at frame: Int, in shop: ProxyShop) {
        let known = exchange(&orders, with: [:])
        let clips = composition.clips.filter { $0.frames.upperBound > frame } + composition.clips
        for proxy in clips.lazy.compactMap(Proxy.init) where orders[proxy] == nil {
            orders[proxy] = known[proxy] ?? shop.order(proxy)
        }
    }

    /// The share that is made, by length and in whole hundredths.
    var fraction: Double {
        var (left, total) = (0.0, 0.0)
        for (proxy, order) in orders {
            let (length, status) = (proxy.info.duration?.seconds ?? 1, order.status.current)
            left += status.result == nil ? length * max(1 - status.fraction, 1e-6) : 0
            total += length
        }
        return left > 0 ? 1 - (left / total * 100).rounded(.up) / 100 : 1
    }

    var failures: [HalationError] {
        orders.compactMap { proxy, order in
            guard case .failure(let error) = order.status.current.result else { return nil }
            return HalationError(
                .fallback, "it plays without a proxy, since \(error.message)",
                file: proxy.url.displayPath)
        }
    }
}
