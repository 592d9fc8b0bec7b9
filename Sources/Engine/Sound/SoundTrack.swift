/// Mixes and encodes an export's sound on a thread of its own, a few seconds ahead of the picture.
enum SoundTrack {
    /// Starts the work, and returns the queue that its packets arrive in.
    static func start(
        for export: Export, encoder: AudioEncoder, in group: ThreadGroup
    ) -> BoundedQueue<Packet> {
        let packets: BoundedQueue<Packet> = group.makeQueue(capacity: 256)
        let ends = [export.frames.lowerBound, export.frames.upperBound].map(
            export.composition.sample)
        group.spawn("sound") {
            var mixer = SoundMixer(
                export.soundParts, samples: ends[0]..<ends[1],
                level: try export.soundLevel(in: group), log: export.log, group: group)
            while let block = try mixer.next() {
                try encoder.encode(block).forEach(packets.push)
            }
            try encoder.finish().forEach(packets.push)
            packets.finish()
        }
        return packets
    }
}
