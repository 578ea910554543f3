// The compiler process. It does one job at a time, and ends when its parent lets go.
import { messageOf } from '../../tool/problem.ts';
import { type Jobs, jobs, type Reply } from './jobs.ts';

process.on('message', ({ job, input }: { job: keyof Jobs; input: never }) => {
  void jobs[job](input)
    .then(
      (value): Reply => ({ value }),
      (error): Reply => ({ error: messageOf(error) }),
    )
    .then((reply) => process.send?.(reply));
});

process.on('disconnect', () => process.exit());
