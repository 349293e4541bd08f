import { t } from '@vscode/l10n';
import { describeLacks } from '../../project/lanes/lane-lacks';
import type { Job } from '../../project/lanes/lane-repo';
import { hasRunner } from '../../project/ownership/link';
import { findingOf, type DoctorFinding } from '../../sprint/checkup';
import { asUserError, UserError, type Fault } from '../../sprint/problem';
import type { Config } from '../../sprint/settings/config';
import { repoSettings, scriptPath } from '../../sprint/settings/repos';
import { isToDo, type Sprint } from '../../sprint/stories/stories';
import { listed, sentences } from '../../sprint/text';
import { aboutRepo, summarizeFailure } from '../../sprint/wording';
import { configError } from '../../store/config-file';
import { CONFIG_FILE } from '../../store/paths';
import { trial } from '../setup/trial';

export async function tryScripts(
  workspace: string,
  config: Config,
  sprint: Sprint,
  job: Omit<Job, 'logs'>,
): Promise<DoctorFinding> {
  const subject = t`Set-up and check`;
  if (await hasRunner(workspace)) {
    return {
      subject,
      status: 'warning',
      message: t`The commands were not tried, because the loop is using the lane.`,
      remedy: t`Run Doctor again after the loop finishes.`,
    };
  }
  const result = await trial(workspace, job).catch(asUserError);
  if (result instanceof UserError) return findingOf(subject, result.problem);
  if (result.kind === 'cannot-fail') {
    const remedy = t`Set "checkScript" to a command that tests the code in the folder where it runs.`;
    const fault: Fault = {
      kind: 'invalid-value',
      path: scriptPath(config, result.repo, 'checkScript'),
      cause: aboutRepo(result.cause, result.repo),
      remedy,
    };
    return { ...findingOf(subject, configError(workspace, fault).problem), status: 'warning' };
  }
  if (result.kind === 'failed') {
    const { failure, lacks } = result;
    const message = sentences(aboutRepo(failure.headline, failure.repo), summarizeFailure(failure));
    const fixer = sprint.stories.find((story) => story.establishesCheck && isToDo(story));
    if (fixer)
      return {
        subject,
        status: 'warning',
        message,
        remedy: t`The story ${fixer.id} should fix this.`,
        log: failure.log,
      };
    const key = failure.cause === 'setup' ? 'setupScript' : 'checkScript';
    const remedy = describeLacks(lacks, t`Correct "${key}", commit a fix, or add a story with "establishesCheck".`);
    const blocked = failure.blocked?.length ? failure.blocked : undefined;
    const { problem } = configError(workspace, {
      kind: blocked ? 'blocked-path' : 'red-check',
      path: scriptPath(config, failure.repo, key),
      cause: message,
      remedy,
    });
    return { ...findingOf(subject, problem), blocked, log: failure.log };
  }
  const unchecked = repoSettings(config).filter(({ scripts }) => scripts.checkScript === null);
  const passed =
    config.isolation === 'checkout'
      ? t`The commands pass in your folder, as it is now.`
      : t`The commands pass in a lane.`;
  if (unchecked.length === 0) return { subject, status: 'ok', message: passed };
  const remedy = t`Set "checkScript" to a command.`;
  return {
    subject,
    status: 'warning',
    message: config.repos
      ? t`There is no check in ${listed(unchecked.map(({ name }) => name))}, so no story there is verified.`
      : t`There is no check, so no story is verified.`,
    remedy,
    place: { file: CONFIG_FILE },
  };
}
