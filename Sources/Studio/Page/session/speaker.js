const sampleRate = 48_000;
/** Seconds from a run's first block to its start, in which the browser has to schedule it. */
const lead = 0.03;

/** Plays blocks of sound one after another, and knows what is being heard. */
export class Speaker {
    #context = new AudioContext({ sampleRate });
    #volume = new GainNode(this.#context);
    /** @type {Map<AudioBufferSourceNode, number[]>} With the highest sample on each side. */
    #queued = new Map();
    #run = 0;
    /** On the context's clock, and in the film: where the queued sound starts. */
    #start = { clock: 0, film: 0 };
    /** How many samples have been queued since then. */
    #count = 0;

    constructor() {
        this.#volume.connect(this.#context.destination);
    }

    /** @param {boolean} isMuted */
    mute(isMuted) {
        this.#volume.gain.value = isMuted ? 0 : 1;
    }

    /**
     * @param {Float32Array} samples Left and right by turns.
     * @param {number} run
     * @param {number} time
     */
    queue(samples, run, time) {
        const context = this.#context;
        if (samples.length === 0) return;
        if (run !== this.#run) this.stop();
        if (this.#end < context.currentTime || this.#count === 0) {
            const clock = Math.round((context.currentTime + lead) * sampleRate) / sampleRate;
            [this.#start, this.#count, this.#run] = [{ clock, film: time }, 0, run];
        }
        const buffer = new AudioBuffer({
            length: samples.length / 2,
            numberOfChannels: 2,
            sampleRate,
        });
        const peaks = [0, 0];
        for (const side of [0, 1]) {
            const channel = buffer.getChannelData(side);
            for (let index = 0; index < channel.length; index++) {
                channel[index] = samples[2 * index + side];
                peaks[side] = Math.max(peaks[side], Math.abs(channel[index]));
            }
        }
        const block = new AudioBufferSourceNode(context, { buffer });
        block.onended = () => this.#queued.delete(block);
        block.connect(this.#volume);
        block.start(this.#end);
        this.#queued.set(block, peaks);
        this.#count += buffer.length;
    }

    stop() {
        for (const block of this.#queued.keys()) block.stop();
        this.#queued.clear();
        this.#count = 0;
    }

    /** The time in the film that is leaving the loudspeaker, if any is. */
    get heard() {
        const clock = this.#context.currentTime - (this.#context.outputLatency || 0);
        const isSounding = clock > this.#start.clock && clock < this.#end;
        const time = this.#start.film + clock - this.#start.clock;
        return isSounding ? Number(time.toFixed(4)) : undefined;
    }

    /** Those of the block that is playing, which is the first that has not ended. */
    get peaks() {
        return [...this.#queued.values()][0] ?? [0, 0];
    }

    get #end() {
        return this.#start.clock + this.#count / sampleRate;
    }
}
