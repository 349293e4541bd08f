import * as decide from '../runner/decisions';
import { hasRunner, joinRunner } from '../runner/link';
import { print } from './output';

export async function stop(workspace: string): Promise<void> {
  const runner = await joinRunner(workspace);
  await runner?.ask('stop');
  await runner?.closed;
  print(runner ? 'Stopped.' : 'Nothing is running.');
}

export async function retry(workspace: string, id: string): Promise<void> {
  await decide.retry(workspace, id);
  print(`${id} has a new set of attempts. ${await nextStep(workspace)}`);
}

export async function answer(workspace: string, id: string, text: string): Promise<void> {
  await decide.retry(workspace, id, text);
  print(`${id} has your answer, and a new set of attempts. ${await nextStep(workspace)}`);
}

export async function skip(workspace: string, id: string): Promise<void> {
  await decide.skip(workspace, id);
  print(`${id} is skipped.`);
}

export async function approve(workspace: string, id: string): Promise<void> {
  await decide.approve(workspace, id);
  print(`${id} is done on your word, and shows as unverified.`);
}

async function nextStep(workspace: string): Promise<string> {
  return (await hasRunner(workspace)) ? 'The running loop will take it up.' : 'Go on with "ralph-sprint run".';
}
