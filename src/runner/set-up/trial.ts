import { Branch } from '../../git/branch';
import { childEnvironment, marked } from '../../process/environment';
import { endTree } from '../../process/process-tree';
import type { Failure } from '../../sprint/events';
import { Refusal } from '../../sprint/problem';
import { Secrets } from '../../sprint/secrets';
import { readConfig } from '../../store/config-file';
import { Journal } from '../../store/journal';
import { RUN_FOLDER } from '../../store/paths';
import { readSprint } from '../../store/stories-file';
import { Lanes } from '../lanes';
import { takeOwnership, workspaceMark } from '../ownership';
import { requireRepository } from '../preflight';
import { saveInterruptedTurn } from '../recovery';
import { startingPoint } from '../start';
import type { Job } from '../workshop';

/** Runs set-up and the check in a lane, on the commit that a run would start from. The lane stays set up for it. */
export async function trial(workspace: string, job: Omit<Job, 'logs'>): Promise<Failure | undefined> {
  const ownership = await takeOwnership(workspace, 'chore');
  if (!ownership) {
    const cause = 'The settings are saved, but cannot be tried while the loop is running.';
    throw new Refusal({ cause, remedy: 'They take effect in the next run.' });
  }
  try {
    const mark = workspaceMark(workspace);
    await endTree({ mark });
    const repository = await requireRepository(workspace, marked(childEnvironment(), mark));
    const { branch } = readSprint(workspace);
    const start = await startingPoint(
      repository,
      await new Branch(repository, branch).tip(),
      new Journal(workspace, branch).read(),
    );
    const project = { workspace, repository, config: readConfig(workspace), secrets: new Secrets(process.env) };
    const workshop = await new Lanes(project, start.commit).free();
    await saveInterruptedTurn(project, workshop.lane);
    return await workshop.verify(start, { ...job, logs: `${RUN_FOLDER}/trial` });
  } finally {
    ownership.release();
  }
}
