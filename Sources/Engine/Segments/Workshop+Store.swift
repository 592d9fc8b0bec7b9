import HalationCache

extension Workshop {
    /// Where segments, proxies, thumbnails and waveforms are kept, within one limit of size.
    var store: FileStore { cache.files(limitedTo: settings.cacheSize) }
}
