extension Export {
    /// Does the export on this thread and on those of `group`, and returns once they have all ended.
    func run(in group: ThreadGroup, progress: (ExportProgress) -> Void) throws -> ExportReport {
        let encoder = try makeVideoEncoder()
        let audio = try audioCodec.map { try AudioEncoder($0, container: container) }
        progress(ExportProgress(frame: 0, report: try report(encoder: encoder)))
        let writer = try FilmWriter(self, video: encoder, audio: audio)
        do {
            try write(
                with: writer, encoder: encoder,
                sound: audio.map { SoundTrack.start(for: self, encoder: $0, in: group) },
                in: group
            ) {
                progress(ExportProgress(frame: $0, report: try report(encoder: encoder, done: $0)))
            }
        } catch {
            group.fail(with: error)
        }
        try group.join()
        try writer.finish()
        var result = try report(encoder: encoder, done: frames.count)
        result.status = "done"
        progress(ExportProgress(frame: frames.count, report: result))
        return result
    }

    /// Encodes each frame as it is rendered, and keeps the sound level with the picture.
    private func write(
        with writer: FilmWriter, encoder: VideoEncoder?, sound: BoundedQueue<Packet>?,
        in group: ThreadGroup,
        progress: (Int) throws -> Void
    ) throws {
        let scheduler = try encoder.map {
            try FrameScheduler(
                composition, frames: frames, format: $0.format, workshop: workshop, group: group,
                log: log)
        }
        var soundTime: Time = -1
        func writeSound(until time: Time?) throws {
            while time.map({ soundTime < $0 }) ?? true, let packet = try sound?.pop() {
                soundTime = packet.decodingTime ?? soundTime
                try writer.write(packet, to: .audio)
            }
        }
        func writePicture(_ packets: [Packet]) throws {
            for packet in packets {
                try writeSound(until: packet.decodingTime ?? 0)
                try writer.write(packet, to: .video)
            }
        }
        for segment in segments {
            for frame in segment {
                let done = frame + 1 - frames.lowerBound
                if let encoder, let picture = try scheduler?.next() {
                    try log.timing(\.encode) {
                        try writePicture(
                            encoder.encode(picture, asKey: frame == segment.lowerBound))
                    }
                } else {
                    try writeSound(until: composition.time(ofFrame: done))
                }
                try progress(done)
            }
        }
        try log.timing(\.encode) { try writePicture(encoder?.finish() ?? []) }
        try writeSound(until: nil)
    }
}
