// Starts background jobs, and follows them to their end.
import { Problem, select } from './api.js';
import { pause } from './task.js';

export const POLL_MILLISECONDS = 400;

export function isUnfinished(job) {
  return job.state === 'queued' || job.state === 'running';
}

/** Runs BUILD MODEL or MERGE SEGMENTS as a job, which goes on if the page is closed. */
export async function runJob(statement, onProgress, signal) {
  let [job] = await select(`${statement} ASYNC`);
  while (job && isUnfinished(job)) {
    onProgress(job);
    await pause(POLL_MILLISECONDS);
    [job] = await select('SELECT * FROM sys.jobs WHERE job_id = ?', { parameters: [job.job_id], signal });
  }
  if (job?.state === 'cancelled') throw new Problem(`Job ${job.job_id} was cancelled. What it had finished is kept.`);
  if (job?.state === 'failed') throw new Problem(job.error ?? `Job ${job.job_id} failed.`, job.sql_state);
}
