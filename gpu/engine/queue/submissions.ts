import { TrackKind } from '../../../trace/model/kinds.ts';
import { messageOf, UserError } from '../../../trace/model/user-error.ts';
import { Pacer } from '../../device/pacer.ts';
import type { Reading } from '../../timing/gpu-clock.ts';
import type { Outcome } from '../events.ts';
import type { DeviceContext } from './device-context.ts';
import type { Encoder } from './encoder.ts';
import { Fence } from './fence.ts';
import type { TimeReader } from './time-reader.ts';

/** Few enough that the device starts early, and enough that the submit costs little for each. */
const COMMANDS_PER_SUBMIT = 512;
const STAGED_BYTES_PER_SUBMIT = 16 * 2 ** 20;
/** The host gets at most two fences ahead of the device, which bounds the queries and staging memory in flight. */
const COMMANDS_PER_FENCE = 16_384;
const STAGED_BYTES_PER_FENCE = 256 * 2 ** 20;

export interface Submission extends Outcome {
  commands: number;
  stagedBytes: number;
  isBeforeFence: boolean;
  /** When the call to submit it returned. */
  submittedUs: number;
  lastTimed: Reading | undefined;
}

export interface SubmissionListener {
  onSubmissionDone(): void;
  onDeviceBroken(error: Error): void;
}

/** Submits command buffers and follows them to their end. No promise is pending while the device is idle. */
export class Submissions {
  /** What the commands being encoded will share. */
  open: Submission = newSubmission();
  /** Commands encoded or submitted, and not known to be finished. */
  inFlight = 0;
  submitCount = 0;
  private readonly context: DeviceContext;
  private readonly encoder: Encoder;
  private readonly times: TimeReader | null;
  private readonly listener: SubmissionListener;
  readonly pacer = new Pacer(() => this.running.size > 0);
  private readonly running = new Set<Submission>();
  private readonly commandsPerSubmit: number;
  private readonly counterTrack: number;
  private readonly fence: Fence;
  /** Of the running submissions after the fence. A program that waits now and then never needs one. */
  private commandsSinceFence = 0;
  private stagedBytesSinceFence = 0;

  constructor(
    context: DeviceContext,
    encoder: Encoder,
    times: TimeReader | null,
    listener: SubmissionListener,
  ) {
    this.context = context;
    this.encoder = encoder;
    this.times = times;
    this.listener = listener;
    this.fence = new Fence(context);
    const { settings, adapter } = context.facts;
    // With two submits inside the limit, the device works on one while the host fills the other.
    this.commandsPerSubmit = Math.min(COMMANDS_PER_SUBMIT, Math.ceil(settings.inFlightLimit / 2));
    this.counterTrack = context.log.writer.addTrack(TrackKind.counter, 'Commands in flight', adapter.name);
  }

  /** Counts a command just encoded. */
  join(): void {
    const { open } = this;
    this.inFlight++;
    const isFull =
      ++open.commands >= this.commandsPerSubmit || this.encoder.stagedBytes >= STAGED_BYTES_PER_SUBMIT;
    if (isFull) this.submit();
  }

  submit(): void {
    const submission = this.open;
    if (submission.commands === 0) return;
    const { device, faults, log } = this.context;
    const startUs = log.nowUs();
    this.open = newSubmission();
    this.running.add(submission);
    this.submitCount++;
    this.commandsSinceFence += submission.commands;
    submission.stagedBytes = this.encoder.stagedBytes;
    this.stagedBytesSinceFence += submission.stagedBytes;
    submission.lastTimed = this.encoder.submit();
    const fault = faults.take();
    device.queue.onSubmittedWorkDone().then(
      () => {
        this.end(submission);
        this.listener.onSubmissionDone();
      },
      (error: unknown) =>
        this.listener.onDeviceBroken(new UserError(`The GPU device was lost: ${messageOf(error)}`)),
    );
    this.pacer.wake();
    this.times?.afterSubmit();
    const endUs = (submission.submittedUs = log.nowUs());
    this.recordInFlight(endUs);
    log.submitted(startUs, endUs);
    // Every command was checked alone, so this is the device's fault, and no buffer can be trusted now.
    if (fault !== null) this.listener.onDeviceBroken(new UserError(`The device refused a submit: ${fault}`));
    else if (
      this.commandsSinceFence >= COMMANDS_PER_FENCE ||
      this.stagedBytesSinceFence >= STAGED_BYTES_PER_FENCE
    ) {
      this.moveFence();
    }
  }

  failAll(error: Error): void {
    for (const submission of [...this.running, this.open]) Object.assign(submission, { isDone: true, error });
    this.running.clear();
    this.open = newSubmission();
    this.inFlight = 0;
  }

  private moveFence(): void {
    const hasPassed = this.fence.wait();
    for (const submission of this.running) {
      if (hasPassed && submission.isBeforeFence) this.end(submission);
      submission.isBeforeFence = true;
    }
    this.times?.readArrived();
    this.fence.place();
    this.commandsSinceFence = this.stagedBytesSinceFence = 0;
  }

  private end(submission: Submission): void {
    if (!this.running.delete(submission)) return;
    submission.isDone = true;
    this.inFlight -= submission.commands;
    if (!submission.isBeforeFence) {
      this.commandsSinceFence -= submission.commands;
      this.stagedBytesSinceFence -= submission.stagedBytes;
    }
    const { log } = this.context;
    const nowUs = log.nowUs();
    const { lastTimed, submittedUs } = submission;
    // Its queries may have been read already, and given to later work.
    if (lastTimed !== undefined && lastTimed.submittedUs <= submittedUs) lastTimed.finishedUs = nowUs;
    this.recordInFlight(nowUs);
    log.commit(nowUs);
  }

  private recordInFlight(timeUs: number): void {
    const value = this.inFlight - this.open.commands;
    this.context.log.writer.counters.append({ track: this.counterTrack, timeUs, value });
  }
}

function newSubmission(): Submission {
  return {
    isDone: false,
    error: null,
    commands: 0,
    stagedBytes: 0,
    isBeforeFence: false,
    submittedUs: NaN,
    lastTimed: undefined,
  };
}
